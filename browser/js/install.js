// Puts the other scripts together under one hidden property of the window.

/* exported install */

function install() {
  const key = Symbol.for("awr");
  if (key in window) return;
  const activity = watchActivity();
  const capture = createCapture();
  const methods = {
    sample: activity.sample,
    capture: capture.page,
    markFrame: (/** @type {Element} */ element, /** @type {string} */ marker) => capture.frames.set(element, marker),
    ...createScroller(activity, capture),
  };
  Object.defineProperty(window, key, { value: methods });
}

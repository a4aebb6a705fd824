// Puts the other scripts together under one hidden property of the window.

/* exported install */

function install() {
  const key = Symbol.for("awr");
  if (key in window) return;
  const activity = watchActivity();
  const capture = createCapture();
  const { stringify } = JSON;
  /** @type {Record<string, (argument: any) => unknown>} */
  const methods = {
    isParsed: () => document.readyState !== "loading",
    sample: activity.sample,
    capture: capture.page,
    storage: useStorage,
    ...createScroller(activity, capture),
  };
  Object.defineProperty(window, key, {
    value: {
      call: async (/** @type {string} */ name, /** @type {unknown} */ argument) => stringify(await methods[name](argument)),
      markFrame: (/** @type {Element} */ element, /** @type {string} */ marker) => capture.frames.set(element, marker),
    },
  });
}

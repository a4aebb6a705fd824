// Notices the ways, other than timers, in which a page puts off work. A page that uses none of
// them is finished without a quiet period.

/* exported watchDeferrals */

/** @param {OnCall} onCall */
function watchDeferrals(onCall) {
  // What these calls put off cannot be followed to its end.
  const UNFOLLOWED = {
    "": "fetch requestIdleCallback createImageBitmap",
    XMLHttpRequest: "send",
    IDBFactory: "open",
    IDBDatabase: "transaction",
    SubtleCrypto: "digest sign verify encrypt decrypt importKey generateKey deriveKey deriveBits",
    FileReader: "readAsText readAsDataURL readAsArrayBuffer",
    Blob: "text arrayBuffer stream",
    CacheStorage: "open match",
    Clipboard: "read readText write writeText",
    History: "go back forward",
    Scheduler: "postTask yield",
    Geolocation: "getCurrentPosition watchPosition",
    Permissions: "query",
    LockManager: "request",
    Document: "startViewTransition",
    HTMLCanvasElement: "toBlob",
    HTMLImageElement: "decode",
    WebAssembly: "compile instantiate",
  };
  const SCROLL_EVENTS = ["scroll", "scrollend", "scrollsnapchange", "contentvisibilityautostatechange"];
  const UNFOLLOWED_MS = 1000;
  // What these make can answer at any time.
  const PARTNERS = "Worker SharedWorker WebSocket EventSource BroadcastChannel RTCPeerConnection";

  const now = performance.now.bind(performance);
  const requestFrame = window.requestAnimationFrame.bind(window);
  let unfollowedAt = -Infinity;
  let stirs = 0;
  let scripts = 0;
  let isFrameDue = false;
  let watchesLayout = false;
  let watchesScroll = false;

  const loseTrack = () => (unfollowedAt = Math.max(unfollowedAt, now()));
  for (const [type, names] of Object.entries(UNFOLLOWED)) {
    const owner = type ? Reflect.get(window, type) : window;
    onCall(owner?.prototype ?? owner, names, loseTrack);
  }
  onCall(AbortSignal, "timeout", loseTrack);
  onCall(window, PARTNERS, () => (unfollowedAt = Infinity));
  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (!event.destination.sameDocument || event.hashChange) loseTrack();
  });
  addEventListener("submit", loseTrack, true);

  function expectFrame() {
    if (stirs++, !isFrameDue) requestFrame(() => (isFrameDue = false));
    isFrameDue = true;
  }
  onCall(window, "requestAnimationFrame", expectFrame);
  onCall(window, "ResizeObserver", () => (watchesLayout = true));
  onCall(window, "IntersectionObserver", () => (watchesScroll = true));
  onCall(window, "setInterval", () => (watchesScroll = true)); // It may poll the position.
  onCall(MessagePort.prototype, "postMessage", () => stirs++);
  onCall(EventTarget.prototype, "addEventListener", ([type]) => (watchesScroll ||= SCROLL_EVENTS.includes(type)));
  addEventListener("message", () => stirs++, true);
  for (const type of ["load", "error"]) document.addEventListener(type, ({ target }) => (scripts += Number(target instanceof HTMLScriptElement)), true);

  return {
    /** Forgets the listeners so far, which are awr's own. */
    begin: () => void (watchesScroll = false),
    requestFrame,
    expectFrame,
    /** How often the page has asked for a turn that comes within a frame. */
    stirs: () => stirs,
    /** How many outside scripts have run or failed. */
    scripts: () => scripts,
    isUnfollowed: () => now() - unfollowedAt < UNFOLLOWED_MS,
    isFrameDue: () => isFrameDue,
    /** Reports whether the next frame may run some of the page's code. */
    usesFrames: () => isFrameDue || watchesLayout || watchesScroll,
    watchesScroll: () => watchesScroll || isFrameDue,
    /** @param {any} target */
    hasScrollHandler: (target) => SCROLL_EVENTS.some((type) => target[`on${type}`]),
  };
}

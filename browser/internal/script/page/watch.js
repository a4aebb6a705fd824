// Watches a document for signs that it is still changing. It runs before the page's scripts.

/* exported watchActivity */

/**
 * @typedef {object} Activity
 * @property {number} changes How many times the DOM has changed.
 * @property {boolean} pending Whether the page is loading or waiting on a timer.
 * @property {boolean} imminent Whether one of those timers is very short.
 * @property {string[]} workers The scripts of shared workers, whose requests are never seen to end.
 */

/** @typedef {(owner: any, names: string, notice: (args: any[], self?: any) => unknown) => void} OnCall */

/** @param {(record: MutationRecord) => boolean} isClock Tells the changes that are no sign of loading. */
function watchActivity(isClock) {
  const LONGEST_TIMER_MS = 1000;
  const IMMINENT_MS = 200;
  // A longer timer counts if a scroll set it, or if the page shows next to nothing or a placeholder.
  const LONGEST_LIKELY_TIMER_MS = 3000;
  const BLANK_TEXT_LENGTH = 100;
  const PLACEHOLDER =
    /^\s*(?:(?:loading|fetching|please wait|chargement|cargando|carregando|wird geladen|laden|загрузка|로딩 ?중|불러오는 중|読み込み中|加载中|載入中)(?: [\p{L} ]{1,20}(?=[.…]))?[.…]*)\s*$/iu;
  // A timer that sets a timer this many times over is a clock or a poll.
  const RECURRING_DEPTH = 4;
  // A clock or a poll holds the page only while it has had an effect this recently.
  const RECURRING_GRACE_MS = 1200;
  const LOOP_GAP_MS = 50;
  const LONGEST_REFRESH_S = 3;
  const LOAD_WAIT_MS = 100;
  const MOST_TURNS = 4;
  const OWN_TEXT_LENGTH = 60;
  const AROUND = "nav, header, footer, aside, a, [role=navigation]";
  const MOUNTS = "main, #root, #app, #__next, #__nuxt, app-root";
  // What opens or closes is waited for this long after the input that set it off.
  const MOTION_MS = 1500;
  const MOTION = /opacity|transform|translate|scale|height|visibility/i;

  const now = performance.now.bind(performance);
  const startTimer = window.setTimeout.bind(window);
  /** @type {Map<unknown, {delay: number, recurring: boolean, since: number}>} */
  const timers = new Map();
  /** @type {Set<(records: MutationRecord[]) => void>} */
  const listeners = new Set();
  /** @type {Set<(root: ShadowRoot) => void>} */
  const rootListeners = new Set();
  let changes = 0;
  let changedAt = now();
  let depth = 0;
  let chainStart = 0;
  /** @type {Map<unknown, {at: number, depth: number, since: number}>} The last timer to fire, by its delay. */
  const fired = new Map();
  let firstScroll = Infinity;
  /** @type {string[]} */
  const workers = [];

  // Scripts animate through the style attribute, which is too busy to be watched at all times.
  let inputAt = -Infinity;
  /** @type {Set<Node>} Each root lists only its own animations. */
  let stirredRoots = new Set();
  const motion = new MutationObserver((records) => {
    const moves = (/** @type {Node} */ node) => node instanceof HTMLElement && MOTION.test(node.style.cssText) && node.textContent?.trim();
    if (now() - inputAt > MOTION_MS) motion.disconnect();
    else if (records.some(({ target }) => moves(target))) changes++;
  });
  for (const type of ["pointerup", "keydown"]) {
    const watchMotion = (/** @type {Event} */ event) => {
      inputAt = now();
      stirredRoots = new Set([document, ...event.composedPath().filter((node) => node instanceof ShadowRoot)]);
      motion.observe(document, { subtree: true, attributeFilter: ["style"] });
    };
    addEventListener(type, watchMotion, true);
  }

  let sentAt = -Infinity;
  function noticeAnswer() {
    if (now() - inputAt < MOTION_MS) sentAt = now();
  }

  /** Reports whether something with words in it is sliding or fading. Ripples and colours do not count. */
  const isInMotion = () =>
    now() - inputAt < MOTION_MS &&
    [...stirredRoots].flatMap((root) => /** @type {Document} */ (root).getAnimations?.() ?? []).some(({ effect, playState }) => {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement || Number(effect.getComputedTiming().endTime) > MOTION_MS) return false;
      return effect.getKeyframes().some((frame) => MOTION.test(Object.keys(frame).join())) && (effect.target?.textContent?.trim() || effect.target?.querySelector("slot"));
    });

  /** @param {MutationRecord} record */
  const rewritesSameText = ({ addedNodes: [added, more], removedNodes: [removed] }) => !more && added instanceof Text && removed instanceof Text && added.data === removed.data;

  const observer = new MutationObserver((records) => {
    if (records.filter((record) => isClock(record) || rewritesSameText(record)).length < records.length) [changes, changedAt] = [changes + 1, now()];
    if (now() - inputAt < MOTION_MS) records.slice(0, 50).forEach(({ target }) => stirredRoots.add(target.getRootNode()));
    listeners.forEach((listener) => listener(records));
  });
  /** @param {Node} root */
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "hidden", "open"] });
  // The parser's own changes are many, and the page counts as pending until it ends.
  /** @type {(begin: () => void) => void} */
  function onceParsedOrUsed(begin) {
    if (document.readyState !== "loading") return begin();
    for (const type of ["readystatechange", "pointerdown", "keydown", "scroll"]) addEventListener(type, begin, { capture: true, once: true });
  }
  onceParsedOrUsed(() => ((changedAt = now()), observe(document)));

  /**
   * Intercepts calls through a proxy, which still prints as native code.
   * @param {any} owner
   * @param {string} name
   * @param {ProxyHandler<any>} handler
   */
  const intercept = (owner, name, handler) => {
    if (owner[name]) owner[name] = new Proxy(owner[name], handler);
  };

  /** @type {OnCall} Tells of each call, or use with new, of the functions whose names it is given with spaces between. */
  function onCall(owner, names, notice) {
    /** @type {ProxyHandler<any>} */
    const handler = {
      apply: (original, self, args) => (notice(args, self), Reflect.apply(original, self, args)),
      construct: (original, args, newTarget) => (notice(args), Reflect.construct(original, args, newTarget)),
    };
    if (owner) for (const name of names.split(" ")) intercept(owner, name, handler);
  }

  for (const name of ["setTimeout", "setInterval"]) {
    intercept(window, name, {
      apply(original, self, [callback, delay, ...rest]) {
        const repeats = name === "setInterval";
        const isCode = typeof callback !== "function";
        if (isCode || delay > (repeats ? LONGEST_TIMER_MS : LONGEST_LIKELY_TIMER_MS)) {
          const untracked = Reflect.apply(original, self, [callback, delay, ...rest]);
          if (isCode && !repeats) window.setTimeout(() => {}, delay); // A twin is waited for in its place.
          return untracked;
        }
        // A loop that awaits its timer sets the next one after the callback has returned.
        const last = fired.get(delay);
        const goesOn = last !== undefined && delay > 0 && now() - last.at < LOOP_GAP_MS && last.at > inputAt;
        const chain = goesOn && last.depth > depth ? last : { depth, since: depth > 0 ? chainStart : now() };
        const ownDepth = repeats || (goesOn && delay === LONGEST_TIMER_MS) ? RECURRING_DEPTH : chain.depth + 1;
        const { since } = chain;
        /** @param {unknown[]} args */
        const fire = (...args) => {
          if (!repeats) timers.delete(id);
          [depth, chainStart] = [ownDepth, since];
          if (fired.size > 100) fired.clear();
          fired.set(delay, { at: now(), depth, since });
          try {
            callback.apply(window, args);
          } finally {
            depth = 0;
          }
        };
        const id = Reflect.apply(original, self, [fire, delay, ...rest]);
        timers.set(id, { delay: Number(delay) || 0, recurring: ownDepth >= RECURRING_DEPTH, since });
        return id;
      },
    });
  }
  onCall(window, "clearTimeout clearInterval", ([id]) => timers.delete(id));
  // These never finish as requests do, so each gets a moment to deliver its first messages.
  for (const name of ["WebSocket", "EventSource", "Worker", "SharedWorker"]) {
    intercept(window, name, {
      construct(original, args, newTarget) {
        timers.set(name, { delay: LONGEST_TIMER_MS, recurring: true, since: now() });
        if (name === "SharedWorker") workers.push(Object.assign(document.createElement("a"), { href: args[0] }).href);
        return Reflect.construct(original, args, newTarget);
      },
    });
  }
  // What a socket brings soon after an input is its answer, even if only a canvas shows it.
  onCall(WebSocket.prototype, "send", (_, socket) => {
    if (now() - inputAt >= MOTION_MS) return;
    sentAt = now();
    socket.addEventListener("message", noticeAnswer);
  });
  intercept(Element.prototype, "attachShadow", {
    apply(original, self, args) {
      const root = /** @type {ShadowRoot} */ (Reflect.apply(original, self, args));
      observe(root);
      rootListeners.forEach((listener) => listener(root));
      return root;
    },
  });

  const deferrals = watchDeferrals(onCall);
  let hasBegun = false;
  addEventListener("DOMContentLoaded", () => (hasBegun = true), true);

  // An input that changed nothing at once may be answered in a way that nothing here sees.
  let changesAtInput = Infinity;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (changesAtInput = changes), true);

  const isBlank = () =>
    window === window.top && isYoung() && (document.body?.innerText.length ?? 0) < BLANK_TEXT_LENGTH;

  const isYoung = () => now() < 2 * LONGEST_LIKELY_TIMER_MS;

  /** Reports whether the page shows that something is still to come. */
  function showsPlaceholder() {
    if (!document.body) return false;
    const marked = document.querySelectorAll("[aria-busy=true], [class*=skeleton i], [class*=spinner i]");
    if (Array.from(marked).some((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))) return true;
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (PLACEHOLDER.test(text.nodeValue ?? "") && text.parentElement?.checkVisibility()) return true;
    }
    return false;
  }

  function isAboutToRefresh() {
    const content = document.querySelector('meta[http-equiv="refresh" i]')?.getAttribute("content") ?? "";
    const [, delay, target] = /^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content) ?? [];
    if (!target || Number(delay) > LONGEST_REFRESH_S) return false;
    const link = Object.assign(document.createElement("a"), { href: target });
    return link.protocol.startsWith("http") && link.href.split("#")[0] !== location.href.split("#")[0];
  }

  /** @returns {Activity} */
  function sample() {
    let live = [...timers.values()].filter((timer) => !timer.recurring || now() - Math.max(changedAt, timer.since) < RECURRING_GRACE_MS);
    const certain = live.filter((timer) => timer.delay <= LONGEST_TIMER_MS || timer.since >= firstScroll);
    if (certain.length > 0 || (live.length > 0 && !isBlank() && !(isYoung() && showsPlaceholder()))) live = certain;
    return {
      changes,
      pending: live.length > 0 || document.readyState === "loading" || isAboutToRefresh() || isInMotion() || now() - sentAt < IMMINENT_MS,
      workers,
      imminent: live.some((timer) => !timer.recurring && timer.delay <= IMMINENT_MS),
    };
  }

  /** @returns {Promise<void>} */
  const afterFrame = () =>
    new Promise((resolve) => {
      deferrals.requestFrame(() => startTimer(() => startTimer(resolve)));
      startTimer(resolve, 100); // A frame that is out of sight draws nothing.
    });

  const isAnimated = () => [document, ...stirredRoots].some((root) => /** @type {Document} */ (root).getAnimations?.().some(({ playState }) => playState === "running"));

  /** Gives the page the turns that it has asked for, and reports whether it then has nothing left to do. */
  async function comesToRest() {
    for (let turn = 0; turn < MOST_TURNS && !deferrals.isUnfollowed(); turn++) {
      const before = changes + deferrals.stirs();
      await (deferrals.usesFrames() ? afterFrame() : new Promise((resolve) => startTimer(() => startTimer(resolve))));
      if (before === changes + deferrals.stirs()) return !deferrals.isUnfollowed() && !isAnimated();
    }
    return false;
  }

  return {
    listeners,
    rootListeners,
    intercept,
    onCall,
    onceParsedOrUsed,
    sample,
    deferrals,

    /** Reports whether the page is empty, or shows that it waits. */
    looksUnfinished: () => !document.body?.innerText.trim() || showsPlaceholder(),

    /** Reports whether the page has words of its own, beyond its menus, and no place that waits for more. */
    isWhole() {
      const lengthOf = (/** @type {Element} */ part) => /** @type {HTMLElement} */ (part).innerText?.trim().length ?? 0;
      const around = [...document.querySelectorAll(`:is(${AROUND}):not(:is(${AROUND}) *)`)].filter((part) => part.checkVisibility());
      const own = lengthOf(document.body ?? document.documentElement) - around.reduce((sum, part) => sum + lengthOf(part), 0);
      return hasBegun && own >= OWN_TEXT_LENGTH && [...document.querySelectorAll(MOUNTS)].every(lengthOf) && !showsPlaceholder();
    },

    /**
     * Reports whether the page is finished without a quiet period.
     * @param {boolean} isNew Whether it has just arrived. Otherwise it may have had an input.
     */
    async finish(isNew) {
      const wasAnswered = changes > changesAtInput && now() - inputAt < MOTION_MS;
      changesAtInput = Infinity;
      if (isNew && document.readyState !== "complete") {
        await new Promise((resolve) => {
          addEventListener("load", resolve, { once: true });
          startTimer(resolve, LOAD_WAIT_MS);
        });
      }
      const isAtRest = (isNew || wasAnswered) && document.readyState === "complete" && (await comesToRest());
      return { ...sample(), scripts: deferrals.scripts(), isDone: isAtRest && !isBlank() && !(timers.size > 0 && showsPlaceholder()) };
    },

    /** Reports whether anything on the page may be on the move. */
    mayMove: () => timers.size > 0 || deferrals.isFrameDue() || isAnimated(),

    /** Reports whether scrolling may run any of the page's code. */
    watchesScroll: () => deferrals.watchesScroll() || timers.size > 0 || [window, document].some(deferrals.hasScrollHandler) || document.getAnimations().length > 0,

    /** Resolves, after a scroll, once handlers and intersection observers have had their turn. */
    nextFrame() {
      firstScroll = Math.min(firstScroll, now());
      return afterFrame();
    },
  };
}

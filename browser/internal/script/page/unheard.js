// Finds the requests whose answers the page does not wait for, such as those of its trackers.

/* exported watchUnheard */

/**
 * @param {ReturnType<typeof watchActivity>} activity
 * @param {() => boolean} wasTouched
 */
function watchUnheard({ intercept, onCall }, wasTouched) {
  const MOST_ADDRESSES = 200;
  const JSONP = /[?&](\w*callback|jsonp|cb)=/i;
  /** @type {Map<string, () => boolean>} Whether each is needed. */
  const requests = new Map();
  /** @type {WeakMap<object, string>} */
  const opened = new WeakMap();
  /** @type {WeakSet<object>} */
  const listenedTo = new WeakSet();

  /** @type {(target: unknown, isHeard: () => boolean, isBeacon: boolean) => void} */
  function note(target, isHeard, isBeacon) {
    const { href } = Object.assign(document.createElement("a"), { href: target });
    if (requests.size >= MOST_ADDRESSES) requests.clear();
    // A reply tells how the request of an input ended, whether or not the page cares.
    if (!requests.get(href)?.()) requests.set(href, wasTouched() && !isBeacon ? () => true : isHeard);
  }

  /**
   * Calls back once the page takes a promise's value. Catching its failure does not count.
   * @type {(promise: Promise<unknown>, hear: () => void) => Promise<unknown>}
   */
  function onUse(promise, hear) {
    let isInThen = false;
    const { then, constructor } = promise;
    /** @type {(fulfilled: any, rejected: any) => Promise<unknown>} */
    function ownThen(fulfilled, rejected) {
      isInThen = true;
      const next = then.call(promise, fulfilled, rejected);
      isInThen = false;
      return fulfilled ? (hear(), next) : onUse(next, hear);
    }
    // An await calls no then, but it does look up the constructor.
    const get = () => (isInThen || hear(), constructor);
    return Object.defineProperties(promise, { then: { value: ownThen, writable: true, configurable: true }, constructor: { get, configurable: true } });
  }

  intercept(window, "fetch", {
    apply(original, self, args) {
      const [target, options] = args;
      let isHeard = false;
      note(target?.url ?? target, () => isHeard, (options?.mode ?? target?.mode) === "no-cors" || Boolean(options?.keepalive));
      return onUse(Reflect.apply(original, self, args), () => (isHeard = true));
    },
  });
  onCall(XMLHttpRequest.prototype, "open", ([, address], request) => opened.set(request, address));
  onCall(XMLHttpRequest.prototype, "send", (_, request) => {
    const isHeard = () => Boolean(request.onload ?? request.onloadend ?? request.onreadystatechange ?? request.onprogress) || listenedTo.has(request);
    note(opened.get(request), isHeard, false);
  });
  onCall(EventTarget.prototype, "addEventListener", ([type], self) => {
    if (self instanceof XMLHttpRequest || (self instanceof HTMLScriptElement && type === "load")) listenedTo.add(self);
  });

  /** @param {HTMLScriptElement} script */
  const isTag = (script) => script.async && script.type !== "module" && !script.onload && !listenedTo.has(script) && !JSONP.test(script.src);

  return () => [
    ...[...requests].filter(([, isNeeded]) => !isNeeded()).map(([address]) => address),
    ...Array.from(document.querySelectorAll("script")).filter(isTag).map((script) => script.src),
  ];
}

// Finds the requests whose answers the page will never read, such as those of its trackers.

/* exported watchUnheard */

/** @param {ReturnType<typeof watchActivity>} activity */
function watchUnheard({ intercept }) {
  const MOST_ADDRESSES = 200;
  /** @type {Map<string, {isHeard: () => boolean, isBeacon: boolean}>} */
  const requests = new Map();
  /** @type {WeakMap<object, string>} */
  const opened = new WeakMap();
  /** @type {WeakSet<object>} */
  const listenedTo = new WeakSet();

  /** @type {(target: unknown, isHeard: () => boolean, isBeacon: boolean) => void} */
  function note(target, isHeard, isBeacon) {
    const { href } = Object.assign(document.createElement("a"), { href: target });
    if (requests.size >= MOST_ADDRESSES) requests.clear();
    if (!requests.get(href)?.isHeard()) requests.set(href, { isHeard, isBeacon });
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
      const isBeacon = (options?.mode ?? target?.mode) === "no-cors"; // Its answer is sealed.
      let isHeard = false;
      note(target?.url ?? target, () => isHeard && !isBeacon, isBeacon || Boolean(options?.keepalive));
      return onUse(Reflect.apply(original, self, args), () => (isHeard = true));
    },
  });
  intercept(XMLHttpRequest.prototype, "open", {
    apply: (original, self, args) => (opened.set(self, args[1]), Reflect.apply(original, self, args)),
  });
  intercept(XMLHttpRequest.prototype, "send", {
    apply(original, self, args) {
      note(opened.get(self), () => Boolean(self.onload ?? self.onloadend ?? self.onreadystatechange ?? self.onprogress) || listenedTo.has(self), false);
      return Reflect.apply(original, self, args);
    },
  });
  intercept(EventTarget.prototype, "addEventListener", {
    apply: (original, self, args) => (self instanceof XMLHttpRequest && listenedTo.add(self), Reflect.apply(original, self, args)),
  });

  /** @param {boolean} beaconsOnly */
  return (beaconsOnly) => [...requests].filter(([, { isHeard, isBeacon }]) => !isHeard() && (isBeacon || !beaconsOnly)).map(([address]) => address);
}

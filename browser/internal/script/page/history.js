// Remembers what the DOM does not show afterwards: who listens, and what was a password.

/* exported watchHistory */

/** @param {ReturnType<typeof watchActivity>} activity */
function watchHistory(activity) {
  const POINTER_EVENTS = new Set("click dblclick contextmenu mousedown mouseup pointerdown pointerup mouseenter mouseover drop dragover".split(" "));
  // These may change what is shown without changing the DOM.
  const STIRRING_EVENTS = "pointerover pointerup focusin focusout input beforetoggle transitionend animationend scroll resize load hashchange";
  const MOST_PASSWORDS = 500;

  /** @type {WeakMap<Element, Set<string>>} The pointer events that each element listens for. */
  const listening = new WeakMap();
  /** @type {Set<(records: MutationRecord[]) => void>} */
  const listeners = new Set();
  /** @type {WeakSet<Node>} */
  const secretFields = new WeakSet();
  /** @type {Set<string>} What those fields held, since a page may reveal it in a new field. */
  const passwords = new Set();
  let version = 0;

  /** @param {Element} element */
  function isSecret(element) {
    if (!(element instanceof HTMLInputElement)) return secretFields.has(element);
    takeIn(observer.takeRecords());
    const isText = element.type === "text";
    const isMasked = () => /-password/.test(element.autocomplete) || /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
    if (element.type === "password" || (isText && isMasked())) secretFields.add(element);
    if (!secretFields.has(element)) return isText && passwords.has(element.value);
    if (element.value && passwords.size < MOST_PASSWORDS) passwords.add(element.value);
    return true;
  }

  /** @param {Element} element */
  const fieldsIn = (element) => (element instanceof HTMLInputElement ? [element] : Array.from(element.querySelectorAll("input")));

  /** @param {MutationRecord[]} records */
  function takeIn(records) {
    version += records.length;
    if (records.length > 0) listeners.forEach((listener) => listener(records));
    /** @type {HTMLInputElement[]} */
    const removed = [];
    for (const { target, attributeName, oldValue, removedNodes } of records) {
      if (attributeName === "type" && oldValue?.toLowerCase() === "password") secretFields.add(target);
      for (const node of removedNodes) {
        if (node instanceof Element) removed.push(...fieldsIn(node).filter((field) => field.type === "password"));
      }
    }
    if (removed.length === 0) return;
    // A page may show a password by drawing a plain field in its place.
    const added = records.flatMap((record) => [...record.addedNodes]).flatMap((node) => (node instanceof Element ? fieldsIn(node) : []));
    for (const { id, name, value } of removed) {
      if (value) passwords.add(value);
      for (const field of id || name || value ? added : []) {
        if (field.id === id && field.name === name && field.value === value) secretFields.add(field);
      }
    }
  }

  const observer = new MutationObserver(takeIn);
  /** @param {Node} root */
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  activity.onceParsedOrUsed(() => (version++, observe(document)));
  activity.rootListeners.add((root) => {
    version++;
    observe(root);
  });
  for (const type of STIRRING_EVENTS.split(" ")) (type === "load" ? document : window).addEventListener(type, () => version++, true);

  activity.onCall(EventTarget.prototype, "addEventListener", ([type], self) => {
    if (self instanceof Element && POINTER_EVENTS.has(type)) {
      listening.set(self, (listening.get(self) ?? new Set()).add(type));
      version++;
    }
  });

  return {
    isSecret,
    /** @type {(field: Element, value: string) => void} */
    markSecret(field, value) {
      secretFields.add(field);
      passwords.add(value);
    },
    heard: (/** @type {Element} */ element) => listening.get(element),
    listeners,

    /** Returns a number that stays the same for as long as nothing is known to have happened. */
    version() {
      takeIn(observer.takeRecords());
      if (document.readyState === "loading" || document.getAnimations().some((animation) => animation.playState === "running")) version++;
      return version;
    },
  };
}

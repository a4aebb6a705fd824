// Puts a secret into a field, and finds where a page shows one.

/* exported insertSecret, isSecretField, textHolders, textsOf, conceal, reveal, keptText */

/**
 * An element's own text or value, or with a name one of its attributes.
 * @typedef {{element: HTMLElement, text: string, name?: string, undo?: () => void}} TextHolder
 */

/** Changing these would load something. What they draw is no text. */
const SOURCES = ["src", "srcset", "srcdoc", "data", "poster", "style"];

/**
 * Replaces a field's text, and returns what it then holds, or null if it would not take the focus.
 * Keys would go wherever the focus had moved to meanwhile. Here, no script runs after the check.
 * @type {(element: Element, value: string) => string | null}
 */
function insertSecret(element, value) {
  const control = controlOf(element);
  if (!["line", "lines"].includes(kindOf(control)) || !selectContent(control) || focused()[0] !== control) return null;
  pageScript().markSecret(control, value);
  document.execCommand("insertText", false, value);
  return control.value;
}

/** @param {Element} element */
const isSecretField = (element) => inspect(element).secret;

/**
 * Lists the texts that a picture or a PDF could show.
 * @param {Element} root
 * @returns {TextHolder[]}
 */
function textHolders(root) {
  const holders = descendants(root).flatMap((at) => {
    const element = /** @type {HTMLInputElement} */ (at);
    const own = [...at.childNodes, ...(at.shadowRoot?.childNodes ?? [])].filter((node) => node.nodeType === Node.TEXT_NODE);
    const text = at.matches("input, textarea") ? element.value : own.map((node) => node.textContent).join("");
    const isLink = at instanceof HTMLAnchorElement || at instanceof HTMLAreaElement;
    const attributes = [...at.attributes]
      .filter(({ name }) => !SOURCES.includes(name) && !(name === "href" && at.matches("link")))
      .map(({ name, value }) => ({ element, name, text: name === "href" && isLink ? at.href : value }));
    return [{ element, text }, ...attributes];
  });
  // A PDF with no title is named by its address.
  const title = { element: document.documentElement, name: "#title", text: document.title || location.href };
  return [...holders, title].filter(({ text }) => text.trim());
}

/** @param {TextHolder[]} holders */
const textsOf = (holders) => holders.map(({ text }) => text);

/**
 * Gives an attribute another value, and returns what puts it back.
 * @type {(element: HTMLElement, name: string, value: string) => () => void}
 */
function replaceAttribute(element, name, value) {
  if (name === "#title") {
    const [title, hadTitle] = [document.title, document.querySelector("title") !== null];
    document.title = value;
    return () => (hadTitle ? void (document.title = title) : document.querySelector("title")?.remove());
  }
  const before = element.getAttribute(name);
  element.setAttribute(name, value);
  return () => (before === null ? element.removeAttribute(name) : element.setAttribute(name, before));
}

/**
 * Draws an element's text as dots, in the one way that a content security policy allows.
 * @param {HTMLElement} element
 */
function drawAsDots(element) {
  const before = element.getAttribute("style");
  element.style.setProperty("-webkit-text-security", "disc", "important");
  return () => {
    element.style.cssText = before ?? "";
    if (before === null) element.removeAttribute("style");
  };
}

/**
 * Hides every secret field, and the holders for whose indexes there is a masked text.
 * @type {(holders: TextHolder[], masked: Record<number, string>) => void}
 */
function conceal(holders, masked) {
  holders.forEach((holder, index) => {
    const { element, name } = holder;
    if (index in masked && (name || element.matches("option"))) {
      holder.undo = replaceAttribute(element, name ?? "label", masked[index]);
    } else if (!name && (index in masked || (element.matches("input, textarea") && isSecretField(element)))) {
      holder.undo = drawAsDots(element);
    }
  });
}

/** @param {TextHolder[]} holders */
function reveal(holders) {
  for (const { undo } of [...holders].reverse()) undo?.();
}

/**
 * Returns what a script could read from this document at a glance.
 * @param {Element} root
 */
function keptText(root) {
  const kept = [location.href, document.referrer, root.outerHTML, ...textsOf(textHolders(root))];
  try {
    kept.push(document.cookie, ...Object.entries(localStorage).flat(), ...Object.entries(sessionStorage).flat());
  } catch {
    // This document may use no storage, and so nor may a script in it.
  }
  return kept.join("\0");
}

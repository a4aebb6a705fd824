// Puts a secret into a field, and finds where a page shows one.

/* exported insertSecret, isSecretField, textHolders, textsOf, conceal, reveal, keptText */

/** @typedef {{element: HTMLElement, text: string, style?: string | null}} TextHolder */

/**
 * Replaces a field's text, and returns what it then holds, or null if it would not take the focus.
 * Keys would go wherever the focus had moved to meanwhile. Here, no script runs after the check.
 * @type {(element: Element, value: string) => string | null}
 */
function insertSecret(element, value) {
  const control = controlOf(element);
  if (!["line", "lines"].includes(kindOf(control)) || !selectContent(control) || focused()[0] !== control) return null;
  Reflect.get(window, Symbol.for("awr")).markSecret(control, value);
  document.execCommand("insertText", false, value);
  return control.value;
}

/** @param {Element} element */
const isSecretField = (element) => inspect(element).secret;

/**
 * Lists the elements that have a value or text of their own.
 * @param {Element} root
 * @returns {TextHolder[]}
 */
function textHolders(root) {
  return descendants(root).flatMap((at) => {
    const element = /** @type {HTMLInputElement} */ (at);
    const own = [...at.childNodes, ...(at.shadowRoot?.childNodes ?? [])].filter((node) => node.nodeType === Node.TEXT_NODE);
    const text = at.matches("input, textarea") ? element.value : own.map((node) => node.textContent).join("");
    return text.trim() ? [{ element, text }] : [];
  });
}

/** @param {TextHolder[]} holders */
const textsOf = (holders) => holders.map(({ text }) => text);

/**
 * Draws as dots the holders at these indexes, and every secret field.
 * @type {(holders: TextHolder[], indexes: number[] | null) => void}
 */
function conceal(holders, indexes) {
  const chosen = new Set(indexes);
  holders.forEach((holder, index) => {
    const { element } = holder;
    if (!chosen.has(index) && !(element.matches("input, textarea") && isSecretField(element))) return;
    holder.style = element.getAttribute("style");
    element.style.setProperty("-webkit-text-security", "disc", "important");
  });
}

/** @param {TextHolder[]} holders */
function reveal(holders) {
  for (const { element, style } of holders) {
    if (style === undefined) continue;
    element.style.cssText = style ?? "";
    if (style === null) element.removeAttribute("style");
  }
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

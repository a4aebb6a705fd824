// Names the elements of a live tab.

/* exported createNames */

/**
 * @param {ReturnType<typeof createSight>} sight
 * @param {ReturnType<typeof createCapture>["sight"]} rules
 */
function createNames(sight, rules) {
  const NAMED_BY_CONTENT = /^(heading|checkbox|switch|radio|menuitem.*)$/;
  const WORD = /[\p{L}\p{N}]/u;
  const LONGEST_UNSEEN = 200;

  const { look, textOf } = sight;
  const guesses = createGuesses(sight);
  const worded = (/** @type {string | null | undefined} */ text) => (text && WORD.test(text) ? text : "");

  /**
   * Returns an element's words, with those that only a screen reader gets.
   * @param {Element} element
   */
  function spokenText(element) {
    const text = element.querySelector("style, script, select, textarea") ? textOf(element) : /** @type {HTMLElement} */ (element).innerText?.trim() || (element.textContent?.trim() ?? "");
    return text.length <= LONGEST_UNSEEN ? worded(text).replace(/^[*★☆\s]+/, "") : "";
  }

  /** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} By root. A field's own list searches the whole page. */
  const labelsIn = new Map();
  /** @param {Element} field */
  function labelsOf(field) {
    const root = /** @type {Document} */ (field.getRootNode());
    if (!labelsIn.has(root)) labelsIn.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
    return labelsIn.get(root)?.get(field) ?? [];
  }

  /** @param {Element} node */
  const labelOf = (node) => Array.from(labelsOf(node), (label) => worded(textOf(label)) || spokenText(label)).join(" ").trim();

  /**
   * @param {Element} node
   * @param {string} stated
   */
  function buttonName(node, stated) {
    const { element, style } = look(node);
    // A picture may repeat the words beside it.
    if (worded(stated)) return stated.replace(/^(\S.{2,60}?)\s+\1$/s, "$1");
    const picture = element.getAttribute("aria-label") ? "" : worded(pictureName(element));
    const drawn = () => (rules.generatedText(node, "::before") + rules.generatedText(node, "::after")).trim();
    const told = picture || labelOf(node) || spokenText(element) || guesses.tooltip(element) || drawn() || guesses.icon(element);
    const isBox = /checkbox/i.test(element.getAttribute("class") ?? "");
    return told || stated || guesses.shape(element) || (isBox && `checkbox ${guesses.beside(node)}`) || guesses.cell(node) || guesses.purpose(element) || (style.position === "absolute" && guesses.heading(node)) || guesses.beside(node, 2);
  }

  /**
   * The one name of an element in a live tab: reads, snapshots and replies all show it.
   * @param {Element} node
   * @param {string} stated
   */
  function nameOf(node, stated) {
    const { element, kind, isHolder } = look(node);
    if (!kind) return stated;
    // A combo box may be labelled by its own choice.
    const namesItself = kind === "select" && element.ariaLabelledByElements?.every((label) => element.contains(label));
    if (namesItself) return labelOf(node) || guesses.beside(node) || stated;
    const isByAria = worded(stated) && (element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby"));
    if (isByAria) return stated;
    if (isHolder && element.localName === "svg") return "drawing area";
    if (isHolder) return (element.childElementCount === 0 && worded(stated)) || guesses.beside(node) || guesses.heading(node) || stated;
    const isCover = (/** @type {Element} */ child) => Math.abs(child.clientHeight - element.clientHeight) <= 2 && child.clientHeight > 0;
    // What it opens may be inside it, and is no part of its name.
    const opened = Array.from(element.children).find((child) => child.matches("[role=group], [role=menu], [role=listbox]") || (look(child).style.position === "absolute" && (child.childElementCount > 1 || child.querySelector("a[href]")) && child.textContent?.trim() && !isCover(child)));
    if (opened && kind !== "link") {
      const own = sight.piecesOf(node, (inner) => inner === opened).map(({ text }) => text).join("").trim();
      return labelOf(node) || worded(own) || guesses.tooltip(element) || guesses.icon(element) || stated;
    }
    if (kind === "link" || kind === "button") return buttonName(node, stated);
    if (!element.matches("input, select, textarea")) {
      const placeholder = element.getAttribute("placeholder") ?? element.ariaPlaceholder ?? element.getAttribute("data-placeholder");
      return labelOf(node) || worded(stated) || placeholder?.trim() || guesses.tooltip(element) || guesses.cell(node) || guesses.beside(node) || guesses.heading(node) || (sight.editors.of(node) ? "code" : "");
    }
    if (worded(stated) && stated !== element.getAttribute("name")) return stated;
    return labelOf(node) || guesses.tooltip(element) || guesses.cell(node) || guesses.beside(node) || (element.matches("[type=radio]") && worded(element.getAttribute("value"))) || stated || guesses.purpose(element) || guesses.heading(node);
  }

  /** @param {Element} element */
  function pictureName(element) {
    const icon = element.querySelector("[aria-label], [title]");
    const drawn = icon?.getAttribute("aria-label") ?? icon?.getAttribute("title") ?? element.querySelector("svg title")?.textContent;
    return element.getAttribute("alt")?.trim() || element.getAttribute("title")?.trim() || drawn || "";
  }

  /**
   * The name that the page gives an element, with no guess. Recordings store it, so it must not change.
   * @param {Element} node
   * @param {string} role
   */
  function statedName(node, role) {
    const { element, kind } = look(node);
    const attribute = (/** @type {string} */ name) => element.getAttribute(name)?.trim() ?? "";
    const root = /** @type {Document} */ (element.getRootNode());
    const textOfAll = (/** @type {(Element | null)[]} */ labels) => labels.map((label) => (label ? textOf(label) : "")).join(" ").trim();
    const labelled = attribute("aria-labelledby") && textOfAll(attribute("aria-labelledby").split(/\s+/).map((id) => root.getElementById?.(id)));
    if (labelled || attribute("aria-label")) return labelled || attribute("aria-label");
    if (node instanceof HTMLInputElement && kind === "button") return node.value || node.alt || (node.type === "reset" ? "Reset" : "Submit");
    if (element.matches("input, select, textarea")) {
      return textOfAll(labelsOf(node)) || attribute("placeholder") || attribute("title") || attribute("name");
    }
    if (kind !== "link" && kind !== "button" && role !== "combobox" && !NAMED_BY_CONTENT.test(role)) return attribute("alt") || (kind && attribute("title"));
    return textOf(node) || pictureName(element);
  }

  return { nameOf, statedName };
}

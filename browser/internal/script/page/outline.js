// Lists what a document shows, as the nodes of an accessibility tree in reading order.

/* exported outlineOf */

/**
 * @typedef {object} Sighting An element or a run of text. It is `sighting` in Go.
 * @property {string} role
 * @property {string} name
 * @property {string} [stated] What the page calls it, if the name is a guess.
 * @property {string} [key]
 * @property {Kind} [kind]
 * @property {string} [record]
 * @property {boolean} [hidden]
 * @property {number} [depth]
 * @property {string} [value]
 * @property {string} [url]
 * @property {string[]} [states]
 * @property {boolean} [active]
 * @property {boolean} [inRecord]
 * @property {string} [frame] The marker of the frame that belongs below it.
 * @property {boolean} [password]
 * @property {boolean} [ticking]
 * @property {boolean} [chosen] Whether it is within what the selector matches.
 */

/**
 * @param {object} tools
 * @param {ReturnType<typeof createSight>} tools.sight
 * @param {ReturnType<typeof createRoles>} tools.roles
 * @param {(node: Element) => Sighting} tools.describe
 * @param {ReturnType<typeof createCapture>} tools.capture
 * @param {(node: Element) => boolean} tools.isSecret
 * @param {(holder: Node) => boolean} tools.isTicking
 * @param {string} selector
 */
function outlineOf({ sight, roles, describe, capture, isSecret, isTicking }, selector) {
  const MOST_OPTIONS = 50;
  const DEEPEST = 600;
  /** @type {Sighting[]} */
  const nodes = [];
  /** @type {Sighting | null} The run of text that the next piece may join. */
  let run = null;

  /**
   * @param {Element} node
   * @param {Kind | undefined} kind
   */
  function valueOf(node, kind) {
    if (node instanceof HTMLSelectElement) return Array.from(node.selectedOptions, (option) => option.label).join(", ");
    if (node instanceof HTMLInputElement) {
      if (node.type === "file") return Array.from(node.files ?? [], (file) => file.name).join(", ");
      if (kind === "button" || node.type === "checkbox" || node.type === "radio") return "";
      return node.value && isSecret(node) ? "••••••" : node.value;
    }
    if (node instanceof HTMLTextAreaElement && node.value && isSecret(node)) return "••••••";
    if (node.matches("textarea, progress, meter")) return String(/** @type {HTMLTextAreaElement} */ (node).value);
    const holdsText = kind === "input" ? !node.hasAttribute("aria-checked") : node.matches("[role=combobox][aria-label], [role=combobox][aria-labelledby]");
    return node.getAttribute("aria-valuenow") ?? (holdsText ? sight.textOf(node) : "");
  }

  /**
   * @param {Element} element
   * @param {string} role
   */
  function statesOf(element, role) {
    const is = (/** @type {string} */ selector) => element.matches(selector);
    return [
      is("input:checked, [aria-checked=true]") && "checked",
      is("[type=checkbox]:indeterminate, [aria-checked=mixed]") && "checked=mixed",
      is("[aria-pressed=true]") && "pressed",
      is("[aria-selected=true]") && "selected",
      is("[aria-expanded=true], details[open] > summary") && "expanded",
      is("[aria-expanded=false], details:not([open]) > summary") && "collapsed",
      is(":disabled, [aria-disabled=true]") && "disabled",
      is("[readonly], [aria-readonly=true]") && "readonly",
      is("[aria-invalid=true]") && "invalid",
      is("input:not([type=password])") && isSecret(element) && "revealed",
      role === "heading" && `level=${Number(element.getAttribute("aria-level")) || Number(element.localName[1]) || 2}`,
    ].filter((state) => typeof state === "string");
  }

  /**
   * @param {string} text
   * @param {Element} holder
   * @param {{depth: number, chosen: boolean}} place
   */
  function addText(text, holder, { depth, chosen }) {
    if (!run && /\S/.test(text)) nodes.push((run = { role: "text", name: "", depth, chosen }));
    if (!run) return;
    run.name += text;
    if (isTicking(holder)) run.ticking = true;
  }

  /**
   * @param {Element} node
   * @param {{depth: number, chosen: boolean}} place
   * @returns {Sighting}
   */
  function addElement(node, { depth, chosen }) {
    const found = Object.assign(describe(node), { depth, chosen });
    const { element } = sight.look(node);
    const [value, states] = [valueOf(element, found.kind), statesOf(element, found.role)];
    if (value) found.value = value;
    if (states.length > 0) found.states = states;
    if (found.kind === "input" && isSecret(element)) found.password = true;
    if (element.matches(":focus")) found.active = true;
    if (found.kind === "link") found.url = node.getAttribute("href") ?? "";
    if (isTicking(node) || (node.firstElementChild && isTicking(node.firstElementChild))) found.ticking = true;
    found.frame = capture.frames.get(node);
    nodes.push(found);
    for (const option of node instanceof HTMLSelectElement ? Array.from(node.options).slice(0, MOST_OPTIONS) : []) {
      nodes.push({ role: "option", name: option.label, depth: depth + 1, chosen, states: option.selected ? ["selected"] : [] });
    }
    return found;
  }

  /**
   * @param {Element} node
   * @param {{depth: number, chosen: boolean, said: boolean, nesting: number}} around `said` is set where a name has given the text.
   */
  function visit(node, around) {
    const { element, style, kind, concealed } = sight.look(node);
    if (concealed || around.nesting > DEEPEST) return;
    const place = { ...around, chosen: around.chosen || (selector !== "" && element.matches(selector)), nesting: around.nesting + 1 };
    const role = style.visibility === "visible" ? roles.roleOf(element, kind) : "";
    const isListed = role !== "" && (Boolean(kind) || !around.said) && !element.matches("img[alt='']:not([onclick])");
    const parts = isListed || place.chosen !== around.chosen || !/^(inline|contents|ruby)/.test(style.display) || element.localName === "br";
    if (parts) run = null;
    if (isListed) {
      const { name, value } = addElement(node, place);
      const text = kind || role === "heading" ? sight.textOf(node) : "";
      place.said ||= text !== "" && (text === value || name.includes(text));
      place.depth++;
    }
    // A label's words are its field's name.
    place.said ||= node instanceof HTMLLabelElement && node.control !== null && sight.isShown(node.control) && !node.control.hasAttribute("aria-label");
    const speaks = !place.said && sight.showsText(node);
    const drawn = (/** @type {string} */ side) => {
      if (speaks && element.childElementCount === 0 && element.hasAttribute("class")) addText(capture.sight.generatedText(node, side), node, place);
    };
    drawn("::before");
    for (const child of sight.childrenOf(element)) {
      if (child instanceof Element) visit(child, place);
      else if (speaks && child.nodeType === Node.TEXT_NODE) addText(child.nodeValue ?? "", node, place);
    }
    drawn("::after");
    if (parts) run = null;
  }

  if (document.documentElement) visit(document.documentElement, { depth: 0, chosen: false, said: false, nesting: 0 });
  return nodes;
}

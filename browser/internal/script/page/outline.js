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
 * @property {boolean} [minor] Whether it is an icon, or in a tool bar.
 * @property {boolean} [floats] Whether it is in a layer over the page.
 * @property {string} [choice] The value that an option stands for.
 */

/**
 * @param {object} tools
 * @param {ReturnType<typeof createSight>} tools.sight
 * @param {ReturnType<typeof createRoles>} tools.roles
 * @param {ReturnType<typeof createStates>} tools.states
 * @param {(node: Element) => Sighting} tools.describe
 * @param {(node: Element) => string} tools.keyOf
 * @param {(node: Element) => Grid["rows"] | undefined} tools.rowsOf
 * @param {ReturnType<typeof createCapture>} tools.capture
 * @param {(node: Element) => boolean} tools.isSecret
 * @param {(holder: Node) => boolean} tools.isTicking
 * @param {string} selector
 * @param {boolean} keysText Whether each text gets the key of the element that holds it.
 */
function outlineOf({ sight, roles, states, describe, keyOf, rowsOf, capture, isSecret, isTicking }, selector, keysText) {
  const MOST_OPTIONS = 50;
  const DEEPEST = 600;
  /** @type {Sighting[]} */
  const nodes = [];
  /** @type {Sighting | null} The run of text that the next piece may join. */
  let run = null;
  /** @type {Set<Element>} The rows of grids, which are listed in another order. */
  const moved = new Set();

  /**
   * @param {string} text
   * @param {Element} holder
   * @param {{depth: number, chosen: boolean}} place
   */
  function addText(text, holder, { depth, chosen }) {
    if (!run && /\S/.test(text)) nodes.push((run = { role: "text", name: "", depth, chosen, key: keysText ? keyOf(holder) : undefined }));
    if (!run) return;
    run.name += text;
    if (isTicking(holder)) run.ticking = true;
  }

  /**
   * @param {Element} node
   * @param {{depth: number, chosen: boolean, minor: boolean, floats: boolean}} place
   * @returns {Sighting}
   */
  function addElement(node, { depth, chosen, minor, floats }) {
    const found = Object.assign(describe(node), { depth, chosen });
    const { element } = sight.look(node);
    const [value, own] = [states.valueOf(node), states.statesOf(node, found.role)];
    if (value && !(found.kind === "select" && value === found.name)) found.value = value;
    if (own.length > 0) found.states = own;
    if (minor || (found.role === "img" && node.localName !== "img")) found.minor = true;
    if (floats && found.kind) found.floats = true;
    if (found.kind && found.role !== "textbox") found.choice = element.getAttribute("data-value") ?? (found.role === "option" ? element.getAttribute("value") : null) ?? undefined;
    if (found.kind === "input" && isSecret(element)) found.password = true;
    if (element.matches(":focus")) found.active = true;
    if (found.kind === "link") found.url = node.getAttribute("href") ?? "";
    if (isTicking(node) || (node.firstElementChild && isTicking(node.firstElementChild))) found.ticking = true;
    found.frame = capture.frames.get(node);
    nodes.push(found);
    for (const option of node instanceof HTMLSelectElement ? Array.from(node.options).slice(0, MOST_OPTIONS) : []) {
      nodes.push({ key: keyOf(option), role: "option", name: option.label, depth: depth + 1, chosen, states: option.selected ? ["selected"] : [] });
    }
    return found;
  }

  /**
   * @param {Element} node
   * @param {{depth: number, chosen: boolean, said: boolean, minor: boolean, floats: boolean, nesting: number}} around `said` is set where a name has given the text.
   */
  function visit(node, around) {
    const { element, style, kind, concealed, isHolder, inside, control } = sight.look(node);
    if (concealed || around.nesting > DEEPEST || moved.has(node)) return;
    const place = { ...around, chosen: around.chosen || (selector !== "" && element.matches(selector)), nesting: around.nesting + 1 };
    const role = style.visibility === "visible" ? roles.roleOf(element, kind) : "";
    const isListed = role !== "" && (Boolean(kind) || !around.said) && !element.matches("img[alt='']:not([onclick])") && !(role === "img" && !kind && control && element.localName !== "img");
    const parts = isListed || place.chosen !== around.chosen || !/^(inline|contents|ruby)/.test(style.display) || element.localName === "br";
    if (parts || (keysText && run?.name.trim() === "")) run = null;
    place.floats ||= style.position === "absolute" && !kind;
    place.minor ||= role === "toolbar" || role === "menubar" || /toolbar/i.test(element.getAttribute("class") ?? "");
    if (isListed) {
      const { name, value } = addElement(node, place);
      const text = (kind && !isHolder) || role === "heading" ? sight.textOf(node, role === "treeitem" ? "[role=group]" : undefined) : "";
      place.said ||= text !== "" && (text === value || name.includes(text));
      place.depth++;
    }
    // A label's words are its field's name.
    place.said ||= node instanceof HTMLLabelElement && node.control !== null && sight.isShown(node.control) && !node.control.hasAttribute("aria-label");
    const speaks = !place.said && sight.showsText(node);
    const drawn = (/** @type {string} */ side) => {
      if (speaks && element.childElementCount === 0 && element.hasAttribute("class")) addText(capture.sight.generatedText(node, side), node, place);
    };
    if (speaks && element.hasAttributes()) addText(capture.sight.generatedSign(element, inside), node, place);
    drawn("::before");
    for (const { parts, cells } of rowsOf(node) ?? []) {
      addElement(parts[0], place);
      for (const cell of cells) visit(cell, { ...place, depth: place.depth + 1 });
      parts.forEach((part) => moved.add(part));
    }
    for (const child of sight.childrenOf(element)) {
      if (child instanceof Element) visit(child, place);
      else if (speaks && child.nodeType === Node.TEXT_NODE) addText(child.nodeValue ?? "", node, place);
    }
    drawn("::after");
    if (parts) run = null;
  }

  if (document.documentElement) visit(document.documentElement, { depth: 0, chosen: false, said: false, minor: false, floats: false, nesting: 0 });
  return nodes;
}

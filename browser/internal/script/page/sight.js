// Looks at a document at one moment: what is shown, and what it is called.

/* exported createSight */

/**
 * @typedef {object} Look How an element appears.
 * @property {Element} element The element, safe from a form's field names.
 * @property {CSSStyleDeclaration} style
 * @property {Context} inside
 * @property {boolean} hidden Whether the capture hides the element itself.
 * @property {boolean} concealed Whether the element, by its own style, is not shown for now.
 * @property {boolean} unseen Whether it or anything around it is concealed.
 * @property {Kind} kind
 * @property {boolean} inControl Whether it is a link or a control, or is inside one.
 */

/**
 * What it finds is cached, so a sight must not outlive the call that made it.
 * @param {ReturnType<typeof createCapture>["sight"]} rules
 * @param {ReturnType<typeof createRoles>} roles
 */
function createSight(rules, roles) {
  const MOST_PIECES = 60;
  const WORDLESS = /^(head|script|style|noscript|template|datalist|option|optgroup|title|desc|defs|path)$/;
  const NAMED_BY_CONTENT = /^(heading|checkbox|switch|radio|menuitem.*)$/;
  const WORD = /[\p{L}\p{N}]/u;
  const LONGEST_BESIDE = 60;
  const LONGEST_UNSEEN = 200;
  const ICON = /(?:^|[\s#])(?:fa|icon|bi|glyphicon)-(?!(?:solid|regular|brands|light|button|btn|link|only|wrapper|container|small|large|box)(?:\s|$))(\S{3,})/;
  const PURPOSE = /close|search|prev|next|copy|share|menu|cart/;

  /** @type {Map<Element, Look>} */
  const looks = new Map();

  /**
   * @param {Element} node
   * @returns {Element | null}
   */
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode)?.host ?? null;

  /** @param {Element} node */
  function childrenOf(node) {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length > 0 ? assigned : Array.from((node.shadowRoot ?? node).childNodes);
  }

  /** @param {DOMRect} box */
  const isInView = (box) => box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;

  /**
   * Recognises what the capture keeps because it may fade or slide in.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function awaitsItsEntry(element, style) {
    if (element.matches("html, body, input, select")) return false;
    if (style.opacity === "0") return element.getAnimations().length === 0 && isInView(element.getBoundingClientRect());
    return style.overflowY === "hidden" && !/inline|contents/.test(style.display) && element.clientHeight === 0;
  }

  /**
   * @param {Element} node
   * @returns {Look}
   */
  function look(node) {
    const known = looks.get(node);
    if (known) return known;
    const parent = parentOf(node);
    const outer = parent && look(parent);
    const around = outer?.inside ?? rules.startAt(null);
    const element = node instanceof HTMLFormElement ? rules.withoutFields(node) : node;
    const style = getComputedStyle(node);
    const hidden = rules.isHidden(element, style, around);
    const isFolded = parent?.localName === "details" && !parent.hasAttribute("open") && element.localName !== "summary";
    const concealed = hidden || isFolded || WORDLESS.test(element.localName) || (!outer?.unseen && awaitsItsEntry(element, style));
    const kind = roles.kindOf(element, style, around.style, outer?.inControl ?? false);
    const inside = rules.enter(element, element.localName, style, hidden, around);
    const found = { element, style, inside, hidden, concealed, kind, unseen: concealed || Boolean(outer?.unseen), inControl: Boolean(kind || outer?.inControl) };
    looks.set(node, found);
    return found;
  }

  const isShown = (/** @type {Element} */ node) => !look(node).unseen && look(node).style.visibility === "visible";

  /** @param {Element} node */
  function showsText(node) {
    const { element, style, inside } = look(node);
    const isBlank = /^(textarea|iframe|canvas|video|audio)$/.test(element.localName) || element.matches("details:not([open])");
    return !isBlank && !rules.hidesItsText(inside) && style.visibility === "visible";
  }

  /**
   * Returns the first pieces of text that an element shows, or would if it were revealed. No piece
   * is cut or respaced, so that a secret in it can still be recognised.
   * @param {Element} root
   * @param {(node: Element) => boolean} skips
   */
  function piecesOf(root, skips) {
    /** @type {{text: string, holder: Element}[]} */
    const pieces = [];
    const isVeiled = look(root).style.visibility !== "visible";
    /** @param {Element} holder */
    function collect(holder) {
      for (const child of childrenOf(holder)) {
        if (pieces.length >= MOST_PIECES) return;
        if (child instanceof Element) {
          if (look(child).concealed || skips(child)) continue;
          const gap = look(child).style.display === "inline" && !child.matches("br, img") ? "" : " ";
          if (gap && pieces.length > 0) pieces[pieces.length - 1].text += gap;
          if (child.localName === "img") pieces.push({ text: child.getAttribute("alt") ?? "", holder: child });
          collect(child);
          if (gap && pieces.length > 0) pieces[pieces.length - 1].text += gap;
        } else if (child.nodeType === Node.TEXT_NODE) {
          const text = child.nodeValue ?? "";
          if (!/\S/.test(text)) {
            if (pieces.length > 0) pieces[pieces.length - 1].text += " ";
          } else if (isVeiled || showsText(holder)) pieces.push({ text, holder });
        }
      }
    }
    collect(root);
    return pieces;
  }

  /** @param {Element} node */
  const textOf = (node) =>
    piecesOf(node, (inner) => inner.localName === "select")
      .map((piece) => piece.text)
      .join("")
      .trim();

  /**
   * Returns what labels a field by its place: the text after a box to tick, and for any other
   * the text or the table cell before it.
   * @param {Element} field
   */
  function textBeside(field) {
    const isChoice = field.matches("[type=checkbox], [type=radio]");
    const beside = isChoice ? field.nextSibling : field.previousSibling;
    const cell = !isChoice && field.matches("td > *") && field.parentElement?.previousElementSibling;
    const label = (beside instanceof Text && beside.data.trim()) || (cell && textOf(cell)) || "";
    return label.length <= LONGEST_BESIDE && WORD.test(label) ? label : "";
  }

  /**
   * Guesses what a wordless link or button is for, from text for screen readers or from its classes.
   * @param {Element} node
   */
  function guessedName(node) {
    const { element, kind } = look(node);
    const unseen = element.querySelector("style, script") ? "" : (element.textContent?.trim() ?? "");
    if (unseen.length <= LONGEST_UNSEEN && WORD.test(unseen)) return unseen;
    const classes = [element, ...element.querySelectorAll("i, span, svg, use")].map((inner) => inner.getAttribute(inner.localName === "use" ? "href" : "class") ?? "");
    const drawn = (rules.generatedText(node, "::before") + rules.generatedText(node, "::after")).trim();
    return drawn || ICON.exec(classes.join(" "))?.[1].replace(/-/g, " ") || (kind === "button" && !textOf(node) && PURPOSE.exec(classes[0].toLowerCase())?.[0]);
  }

  /**
   * The one name of an element in a live tab: reads, snapshots and replies all show it.
   * @param {Element} node
   * @param {string} stated
   */
  function nameOf(node, stated) {
    const { element, kind } = look(node);
    if (kind === "link" || kind === "button") {
      if (WORD.test(stated)) return stated;
      const picture = element.getAttribute("aria-label") ? "" : pictureName(element);
      return (WORD.test(picture) && picture) || guessedName(node) || stated;
    }
    if (element.matches("input, select, textarea")) return ((!stated || stated === element.getAttribute("name")) && textBeside(node)) || stated;
    return stated || (kind && element.getAttribute("placeholder")?.trim()) || "";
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
      const labels = Array.from(/** @type {HTMLInputElement} */ (node).labels ?? []);
      return textOfAll(labels) || attribute("placeholder") || attribute("title") || attribute("name");
    }
    if (kind !== "link" && kind !== "button" && !NAMED_BY_CONTENT.test(role)) return attribute("alt") || (kind && attribute("title"));
    return textOf(node) || pictureName(element);
  }

  /**
   * Returns the floating layer that holds one element and not another.
   * @param {Element} top
   * @param {Element} below
   */
  function layerOf(top, below) {
    /** @type {Element | null} */
    let layer = null;
    for (let /** @type {Element | null} */ node = top; node && !holds(node, below); node = parentOf(node)) {
      if (/fixed|absolute/.test(look(node).style.position)) layer = node;
    }
    return layer;
  }

  /**
   * @param {Element} outer
   * @param {Element | null} inner
   */
  function holds(outer, inner) {
    while (inner && inner !== outer) inner = parentOf(inner);
    return inner === outer;
  }

  /** @type {{modal: Element | undefined, curtain: Element | undefined} | undefined} */
  let overlays;

  /** Finds the modal dialog, and the fixed layer over the whole window, if there are any. */
  function findOverlays() {
    const curtain = document.elementsFromPoint(2, innerHeight / 2).find((node) => {
      const { width, height } = look(node).element.getBoundingClientRect();
      return look(node).style.position === "fixed" && width >= innerWidth - 20 && height >= innerHeight - 20 && !(Number(look(node).style.zIndex) < 0);
    });
    return { modal: Array.from(document.querySelectorAll("dialog:modal")).at(-1), curtain };
  }

  /** @param {Element} node */
  function isCovered(node) {
    const { modal, curtain } = (overlays ??= findOverlays());
    if (modal) return !holds(modal, node);
    const box = node.getBoundingClientRect();
    if (!isInView(box)) return curtain !== undefined && !holds(curtain, node) && !layerOf(node, curtain);
    const stack = /** @type {Document} */ (node.getRootNode()).elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (!stack.includes(node) || holds(node, stack[0]) || stack[0].closest("label")?.control === node) return false;
    return layerOf(stack[0], node) !== null;
  }

  return { look, parentOf, childrenOf, holds, isShown, showsText, piecesOf, textOf, nameOf, statedName, isCovered };
}

// Looks at a document at one moment: what is shown, and what can be acted on.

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
 * @property {boolean} isHolder Whether it is a control that holds things of their own, such as a list box.
 * @property {Element | null} control The link or control that it is, or is inside.
 * @property {boolean} inEditor Whether it is part of a code editor.
 */

/**
 * What it finds is cached, so a sight must not outlive the call that made it.
 * @param {ReturnType<typeof createCapture>["sight"]} rules
 * @param {ReturnType<typeof createRoles>} roles
 */
function createSight(rules, roles) {
  const MOST_PIECES = 60;
  const WORDLESS = /^(head|script|style|noscript|template|datalist|option|optgroup|title|desc|defs)$/;
  const WIDGET_INPUT = "input:is([type=range], [type=checkbox], [type=radio], [type=file], [role=combobox]):not([aria-hidden=true])";

  /** @type {Map<Element, Look>} */
  const looks = new Map();
  const editors = createEditors();
  editors.findIn(document);

  /**
   * @param {Element} node
   * @returns {Element | null}
   */
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode)?.host ?? null;

  /** @param {Element} node */
  function childrenOf(node) {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length > 0 ? assigned : Array.from((rules.shadowOf(node) ?? node).childNodes);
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
    if (style.opacity === "0" && element.firstElementChild?.matches("input[role=combobox]") && element.childElementCount <= 2) return false;
    if (style.opacity === "0") return element.getAnimations().length === 0 && isInView(element.getBoundingClientRect());
    return style.overflowY === "hidden" && !/inline|contents/.test(style.display) && element.clientHeight === 0 && !rules.letsAllEscape(element, style);
  }

  /**
   * Recognises a panel that waits beyond an edge of the window.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function isDrawer(element, style) {
    if (style.position !== "fixed" || style.display === "none") return false;
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const isOut = right <= 1 || left >= document.documentElement.clientWidth - 1 || bottom <= 1 || top >= innerHeight - 1;
    return isOut && width > 40 && height > 20 && left > -2 * innerWidth && top > -2 * innerHeight && element.querySelector(roles.CONTROLS) !== null;
  }

  /**
   * Recognises an input that a widget draws in its own way, and a wrapper that hides only that.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function standsForWidget(element, style) {
    const input = element.childElementCount === 1 && !element.textContent?.trim() ? element.children[0] : element;
    return style.display !== "none" && input.matches(WIDGET_INPUT) && input.checkVisibility() && (input === element || (element.parentElement?.clientWidth ?? 0) > 2);
  }

  /**
   * Recognises the field that a widget keeps for its form, and out of everyone's reach.
   * @param {Element} element
   */
  const isTwin = (element) =>
    element.matches(":is(input:not([type=file]), select, textarea)[aria-hidden=true][tabindex='-1']") ||
    (element.matches("input:not([type], [role])") && element.clientHeight === 0 && element.checkVisibility());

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
    if (node.shadowRoot) editors.findIn(node.shadowRoot);
    const [part, waits] = [editors.partOf(node), isDrawer(element, style)];
    const hidden = part === "row" || isTwin(element) || (part !== "field" && !waits && rules.isHidden(element, style, around) && !standsForWidget(element, style));
    const isFolded = parent?.localName === "details" && !parent.hasAttribute("open") && element.localName !== "summary";
    const inEditor = part !== undefined || Boolean(outer?.inEditor);
    const isDecoration = inEditor && part !== "field" && !element.matches("a, button, input, textarea, [role=button], [role=option], [role=checkbox]");
    const kind = isDecoration || (hidden && isTwin(element)) ? "" : roles.kindOf(element, style, around.style, outer?.control ?? null);
    const isBlank = WORDLESS.test(element.localName) || (element.localName === "path" && !kind);
    const concealed = hidden || waits || isFolded || isBlank || (!outer?.unseen && part !== "field" && awaitsItsEntry(element, style));
    const isHolder = roles.isHolder(element, kind);
    const control = kind && !isHolder ? element : (outer?.control ?? null);
    const inside = rules.enter(element, element.localName, style, hidden, around);
    const found = { element, style, inside, hidden, concealed, kind, unseen: concealed || Boolean(outer?.unseen), isHolder, control, inEditor };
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

  /**
   * @param {Element} node
   * @param {string} [without] A selector for the parts to leave out.
   */
  const textOf = (node, without) =>
    piecesOf(node, (inner) => inner.localName === "select" || (without !== undefined && look(inner).element.matches(without)))
      .map((piece) => piece.text)
      .join("")
      .trim();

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
    if (look(node).inEditor) node = editors.of(node)?.frame ?? node;
    const box = node.getBoundingClientRect();
    if (!isInView(box)) return curtain !== undefined && !holds(curtain, node) && !layerOf(node, curtain);
    const stack = /** @type {Document} */ (node.getRootNode()).elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (!stack.includes(node) || holds(node, stack[0]) || stack[0].closest("label")?.control === node) return false;
    const layer = layerOf(stack[0], node);
    return layer !== null && !isOwnCover(node, stack[0]);
  }

  /**
   * Reports whether an element is scrolled out of a pane around it.
   * @param {Element} node
   */
  function isClipped(node) {
    const box = (editors.of(node)?.frame ?? node).getBoundingClientRect();
    for (let inner = node, pane = parentOf(node); pane && pane !== document.body && look(inner).style.position !== "fixed"; inner = pane, pane = parentOf(pane)) {
      if (!/auto|scroll/.test(look(pane).style.overflow)) continue;
      const { left, right, top, bottom } = pane.getBoundingClientRect();
      if (box.bottom <= top || box.top >= bottom || box.right <= left || box.left >= right) return true;
    }
    return false;
  }

  return { look, parentOf, childrenOf, holds, isShown, showsText, piecesOf, textOf, isCovered, isClipped, editors };
}

// Flattens what a visitor sees into HTML. Computed styles become the hidden and style
// attributes that the reader understands, and the reader decides what to keep.

/* exported createCapture */

/**
 * @typedef {object} Context What an element inherits while it is written.
 * @property {number} depth
 * @property {string} scope Prefix that keeps the IDs of frames and shadow roots apart.
 * @property {CSSStyleDeclaration | null} style
 * @property {string | null} backdrop The colour behind the text, if it is known.
 * @property {boolean} laidOut False inside something hidden, where sizes mean nothing.
 * @property {boolean} clipped True inside a box that may slide its content into view.
 * @property {boolean} verbatim True inside code, scripts and formulas.
 */

/**
 * @typedef {object} Annotator Adds what a live tab knows to its capture.
 * @property {(element: Element) => {hidden: boolean, kind: Kind}} look
 * @property {(element: Element) => boolean} awaitsHover Whether it is hidden, but kept for its controls.
 * @property {(element: Element) => string} attributesOf
 * @property {(element: Element) => Grid["rows"] | undefined} rowsOf
 */

/** @param {(element: Element) => boolean} isSecret Tells the fields whose values are never written. */
function createCapture(isSecret) {
  // The reader's parser stops at 512 open elements.
  const DEEPEST_WRAPPER = 100;
  const DEEPEST_ELEMENT = 200;
  const LONGEST_ATTRIBUTE = 4000;

  const words = (/** @type {string} */ list) => new Set(list.split(" "));
  const SKIPPED = words("style link noscript template noembed noframes path");
  const VOID = words("area base br col embed frame hr img input meta source track wbr");
  const WRAPPERS = words("div span font b i u em strong small big center section");
  const VERBATIM = words("pre script textarea select math svg");
  const DROPPED_ATTRIBUTES = words("style hidden popover srcset sizes checked selected http-equiv charset");
  const ID_ATTRIBUTES = words("id for aria-labelledby aria-controls aria-owns popovertarget");
  /** @type {Record<string, string>} */
  const RENAMED = { xmp: "pre", plaintext: "pre", frameset: "div" };
  /** @type {Record<string, string>} */
  const ENTITIES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };

  /** @type {WeakMap<Element, string>} The marker that stands for each frame that was read. */
  const frames = new WeakMap();
  /** @type {WeakMap<Element, () => string | null>} The rows that virtualised lists have shown. */
  const recordedRows = new WeakMap();
  /** @type {WeakMap<ShadowRoot, string>} */
  const scopes = new WeakMap();
  /** @type {WeakMap<Element, ShadowRoot>} By their hosts, which do not give them away. */
  const closedRoots = new WeakMap();
  /** @type {Map<Element, string>} */
  const formulas = new Map();
  /** @type {Set<Node>} The rows of grids, which are written in another order. */
  const moved = new Set();
  let scopeCount = 0;
  /** @type {Annotator | undefined} */
  let annotator;
  const frameScope = window === window.top ? "" : "frame-";

  // A form's field may be named nextSibling.
  const nextSiblingOf = /** @type {() => ChildNode | null} */ (Object.getOwnPropertyDescriptor(Node.prototype, "nextSibling")?.get);

  const escape = (/** @type {string} */ text) => text.replace(/[&<"]/g, (character) => ENTITIES[character]);

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Context} around
   */
  const isHidden = (element, style, around) =>
    isUnseen(element, style, around) && !(element.matches("input, select") && isStyledThroughLabel(/** @type {HTMLInputElement} */ (element)));

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Context} around
   */
  function isUnseen(element, style, around) {
    // Each look at a computed style costs, and this runs for every element.
    const { display } = style;
    if (display === "none") return !element.matches("area, script, meta, title, head, base, source");
    if (!around.laidOut || display === "contents" || element.localName === "html" || element.localName === "body") return false;
    const { position, transform } = style;
    // What fades or slides is on its way in, or is a control's to reveal.
    const animates = () => parseFloat(style.transitionDuration) > 0 || style.animationName !== "none";
    if (style.opacity === "0" && !animates() && transform === "none" && style.willChange === "auto") {
      return !element.matches("img, input, select");
    }
    if (style.contentVisibility === "hidden") return element.getAttribute("hidden") !== "until-found";
    if (/^inset\((50|100)%/.test(style.clipPath) || (transform.startsWith("matrix(0, 0, 0, 0") && !animates())) return true;
    if (position === "absolute" || position === "fixed") {
      if (/^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(style.clip)) return true;
      const box = element.getBoundingClientRect();
      if ((parseFloat(style.left) < -900 && box.right < 0) || (parseFloat(style.top) < -900 && box.bottom < 0)) return true;
    }
    const isMoved = () => position !== "static" || transform !== "none" || parseFloat(style.marginLeft) < 0;
    if (!around.clipped && isMoved() && !animates() && isOffScreen(element, style)) return true;
    const isFlat = () => element.clientHeight <= 1 || element.clientWidth <= 1;
    return display !== "inline" && /hidden|clip/.test(style.overflowY) && !animates() && isFlat() && Boolean(element.textContent?.trim()) && !letsAllEscape(element, style);
  }

  /**
   * Reports whether all that a box holds is placed by the window, where the box does not clip it.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @returns {boolean}
   */
  function letsAllEscape(element, style) {
    const filled = Array.from(element.childNodes).filter((child) => !(child instanceof Comment) && child.textContent?.trim());
    const escapes = (/** @type {Node} */ child) => child instanceof Element && (getComputedStyle(child).position === "fixed" || letsAllEscape(child, getComputedStyle(child)));
    return style.transform === "none" && filled.length > 0 && filled.every(escapes);
  }

  /**
   * Reports whether an element was moved to where no scrolling leads, and is no menu in a drawer.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function isOffScreen(element, style) {
    if (style.direction === "rtl") return false;
    const { left, right, width } = element.getBoundingClientRect();
    const isOut = right + scrollX < -1 || (style.position === "fixed" && left > innerWidth + 1);
    const fitsItsContent = () => width > 0 && element.scrollWidth <= width + 1;
    return isOut && fitsItsContent() && !element.matches("nav, :has(nav, li a)");
  }

  /** @param {HTMLInputElement} field */
  function isStyledThroughLabel(field) {
    return /^(checkbox|radio|file|select)/.test(field.type) && Array.from(field.labels ?? []).some((label) => label.offsetWidth > 1);
  }

  /** @param {Context} around */
  function hidesItsText({ style, backdrop, laidOut }) {
    if (!style || !laidOut) return false;
    if (parseFloat(style.fontSize) < 2 || parseFloat(style.textIndent) < -900) return true;
    const { color } = style;
    const isPainted = () => style.backgroundClip === "text" || style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px";
    // Document viewers lay clear text over a picture of the same words.
    const isClear = /^rgba\(.*, 0\)$/.test(color) && (backdrop !== null || style.position === "relative");
    return (color === backdrop || isClear) && !isPainted();
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string | null} behind
   */
  function backdropOf(element, style, behind) {
    if (style.backgroundImage !== "none") return null;
    const { backgroundColor } = style;
    const isOpaque = backgroundColor.startsWith("rgb(");
    // Layers may put a picture behind the text.
    if (style.position !== "static" || style.display === "grid") {
      const isSolid = isOpaque && element.childElementCount === 0 && style.color === backgroundColor;
      return isSolid && getComputedStyle(element, "::before").content === "none" ? backgroundColor : null;
    }
    if (isOpaque) return backgroundColor;
    return backgroundColor.endsWith(", 0)") ? behind : null;
  }

  /**
   * Says how an element parts its text from its neighbours': not at all, by a space
   * ("inline-flex") or by a new line.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {CSSStyleDeclaration | null} parent
   */
  function displayOf(element, style, parent) {
    const [{ display }, outer] = [style, parent?.display];
    const isWrapper = element.localName === "div";
    const inRow = outer?.endsWith("flex") && parent?.flexDirection.startsWith("row");
    // A grid's row may have no box of its own.
    const grid = outer === "contents" && element.parentElement?.parentElement;
    if (inRow || (grid && getComputedStyle(grid).display === "grid") || display === "table-cell" || style.float !== "none") {
      if (element.childElementCount === 0 && element.textContent?.length === 1 && !isWrapper) return "";
      return isWrapper && element.clientHeight > 60 ? "" : "inline-flex";
    }
    if (display === "contents" || display === "none" || display.startsWith("ruby")) return "";
    if (!display.startsWith("inline")) return isWrapper ? "" : "block";
    if (parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 2) return "inline-flex";
    if (display === "inline-block" && (element.textContent?.length ?? 0) > 1) return "inline-flex";
    return isWrapper ? (display === "inline" ? "inline" : "inline-flex") : "";
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Context} around
   * @param {boolean} awaitsHover
   */
  function lookOf(element, style, around, awaitsHover) {
    const display = displayOf(element, style, around.style);
    const look = [
      display && `display:${display}`,
      !awaitsHover && style.visibility !== (around.style?.visibility ?? "visible") && `visibility:${style.visibility}`,
      style.textDecorationLine.includes("line-through") && "text-decoration:line-through",
      style.position === "fixed" && "position:fixed",
      element.localName === "ol" && `list-style-type:${style.listStyleType.replace(/[^\w-]/g, "")}`,
      around.verbatim && style.userSelect === "none" && "user-select:none",
    ].filter(Boolean);
    return look.length > 0 ? ` style="${look.join(";")}"` : "";
  }

  /**
   * @param {Element} element
   * @param {string} scope
   */
  function attributesOf(element, scope) {
    const field = element instanceof HTMLInputElement ? element : null;
    const secret = field !== null && isSecret(field);
    let written = secret ? ' type="password"' : "";
    for (const name of element.getAttributeNames()) {
      let value = element.getAttribute(name) ?? "";
      if (DROPPED_ATTRIBUTES.has(name) || (field && name === "value") || name.startsWith("awr-") || !/^[\w:-]+$/.test(name)) continue;
      if (value.length > LONGEST_ATTRIBUTE && (name !== "href" || value.startsWith("data:"))) value = "";
      if (scope && ID_ATTRIBUTES.has(name)) value = value.replace(/\S+/g, (id) => scope + id);
      if (frameScope && (name === "href" || name === "src") && value.trim() !== "#") {
        value = Object.assign(document.createElement("a"), { href: value }).href;
      }
      written += ` ${name}="${escape(value)}"`;
    }
    if (field?.value && !secret && field.type !== "hidden") written += ` value="${escape(field.value)}"`;
    if (field?.checked || field?.ariaChecked === "true") written += " checked";
    if (element instanceof HTMLOptionElement && element.selected && (annotator || element.defaultSelected || element.index > 0)) written += " selected";
    if (formulas.has(element)) written += ` data-latex="${escape(formulas.get(element) ?? "")}"`;
    return written;
  }

  /**
   * @param {Element} element
   * @param {Context} inside
   */
  function contentOf(element, inside) {
    const gridRows = annotator?.rowsOf(element) ?? [];
    if (element instanceof HTMLTextAreaElement) return escape(element.value);
    if (element instanceof HTMLScriptElement) return /ld\+json|math\/tex/.test(element.type) ? element.text.replace(/<(?=\/|!--)/g, "<\\") : "";
    if (element.localName === "iframe") return "";
    const rows = recordedRows.get(element)?.();
    if (rows) return rows;
    const shadow = shadowOf(element);
    if (shadow && !scopes.has(shadow)) scopes.set(shadow, `${frameScope}s${++scopeCount}-`);
    const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (children.length === 0) for (let child = (shadow ?? element).firstChild; child; child = nextSiblingOf.call(child)) children.push(child);
    let written = gridRows.map((row) => writeRow(row, inside)).join("");
    for (const child of children) {
      if (moved.has(child)) continue;
      if (child instanceof HTMLFormElement || child.nodeType === Node.ELEMENT_NODE) {
        const root = child.parentNode === element ? null : child.getRootNode();
        const scope = root ? (scopes.get(/** @type {ShadowRoot} */ (root)) ?? frameScope) : inside.scope;
        written += writeElement(/** @type {Element} */ (child), scope === inside.scope ? inside : { ...inside, scope });
      } else if (child.nodeType === Node.TEXT_NODE) {
        written += writeText(child.nodeValue ?? "", inside);
      }
    }
    return written;
  }

  const shadowOf = (/** @type {Element} */ host) => host.shadowRoot ?? closedRoots.get(host);

  /**
   * @param {Grid["rows"][0]} row
   * @param {Context} around
   */
  function writeRow({ parts, cells, spans }, around) {
    parts.forEach((part) => moved.add(part));
    const marks = parts.map((part) => annotator?.attributesOf(part)).find(Boolean) ?? "";
    const written = cells.map((cell, i) => `<div role="${escape(cell.role ?? "cell")}" colspan="${spans[i]}">${writeElement(cell, around)}</div>`);
    return `<div role="row"${marks}>${written.join("")}</div>`;
  }

  /**
   * @param {string} text
   * @param {Context} around
   */
  function writeText(text, around) {
    if (around.verbatim) return escape(text);
    if (/\S/.test(text) && hidesItsText(around)) return `<span hidden>${escape(text)}</span>`;
    const keepsLines = text.includes("\n") && /^(pre|break-spaces)/.test(around.style?.whiteSpace ?? "");
    return keepsLines ? escape(text).replace(/\n/g, "<br>") : escape(text);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Context} around
   */
  function tagOf(element, style, around) {
    const tag = element.localName;
    if (frames.has(element) || (frameScope && tag === "body")) return "div";
    const looksLikeCode = tag === "div" && !around.verbatim && style.whiteSpace.startsWith("pre") && isSetAsCode(element, style);
    return looksLikeCode ? "pre" : (RENAMED[tag] ?? (/^[a-z][\w:.-]*$/i.test(tag) ? tag : "span"));
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  const isSetAsCode = (element, style) =>
    (style.whiteSpace === "pre" && style.fontFamily.includes("monospace")) || /\blang(uage)?-/.test(element.getAttribute("class") ?? "");

  /**
   * Returns the words that a stylesheet puts before or after an element's own.
   * @param {Element} element
   * @param {string} side
   */
  function generatedText(element, side) {
    const style = getComputedStyle(element, side);
    const [, words] = /^"([^"\\]*[\p{L}\p{N}]{2}[^"\\]*)"$/u.exec(style.content) ?? [];
    const isShown = () => style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !/icon|symbol/i.test(style.fontFamily);
    return words && isShown() ? ` ${escape(words)} ` : "";
  }

  /**
   * Returns the sign that a stylesheet puts before a line of a diff, or in an empty cell.
   * @param {Element} element
   * @param {Context} around
   */
  function generatedSign(element, around) {
    const isCell = !element.firstChild && element.matches("td, td > :only-child:is(span, i, div)");
    if (!isCell && !(around.verbatim && /add|ins|del|remov|diff/i.test(element.getAttribute("class") ?? ""))) return "";
    const [, sign = ""] = /^"([-+−✓✔✗✘✕×] ?)"$/u.exec(getComputedStyle(element, "::before").content) ?? [];
    return element.hasAttribute("data-code-marker") ? "" : sign;
  }

  /**
   * Looks past a form's fields, whose names cover its own properties.
   * @param {Element} form
   */
  const withoutFields = (form) =>
    new Proxy(form, {
      get(_, name) {
        const value = Reflect.get(HTMLFormElement.prototype, name, form);
        return typeof value === "function" ? value.bind(form) : value;
      },
    });

  /**
   * Returns what the children of an element inherit.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {boolean} hidden
   * @param {Context} around
   * @returns {Context}
   */
  const enter = (element, tag, style, hidden, around) => ({
    depth: around.depth,
    scope: around.scope,
    style: tag === "slot" ? around.style : style,
    backdrop: around.verbatim || !around.laidOut ? null : backdropOf(element, style, around.backdrop),
    laidOut: around.laidOut && !hidden && tag !== "head" && !(tag === "details" && !element.hasAttribute("open")),
    clipped: around.clipped || (style.overflowX !== "visible" && tag !== "html" && tag !== "body"),
    verbatim: around.verbatim || VERBATIM.has(tag),
  });

  /**
   * @param {Element} node
   * @param {Context} around
   * @returns {string}
   */
  function writeElement(node, around) {
    const element = node instanceof HTMLFormElement ? withoutFields(node) : node;
    if (SKIPPED.has(element.localName) && !element.hasAttribute("data-c") && !(element.localName === "path" && annotator?.look(node).kind)) return "";
    const style = getComputedStyle(node);
    const tag = tagOf(element, style, around);
    const hidden = annotator ? annotator.look(node).hidden : isHidden(element, style, around);
    const marks = annotator?.attributesOf(node) ?? "";
    const isBare = tag === "slot" || around.depth > (WRAPPERS.has(tag) && !hidden && !marks ? DEEPEST_WRAPPER : DEEPEST_ELEMENT);
    const inside = enter(element, tag, style, hidden, around);
    inside.depth += isBare ? 0 : 1;
    const content = frames.get(element) ?? contentOf(element, inside);
    if (isBare) {
      if (hidden || tag === "script") return "";
      return style.display.startsWith("inline") || tag === "slot" ? content : `<br>${content}<br>`;
    }
    const awaitsHover = annotator?.awaitsHover(node) ?? false;
    const looks = (hidden && !awaitsHover ? " hidden" : "") + lookOf(element, style, around, awaitsHover);
    const opening = `<${tag}${marks}${attributesOf(element, around.scope)}${looks}>`;
    if (VOID.has(tag)) return opening;
    const isLabel = around.laidOut && !hidden && !around.verbatim && !VERBATIM.has(tag) && element.childElementCount === 0;
    const [before, after] = isLabel ? [generatedText(node, "::before"), generatedText(node, "::after")] : ["", ""];
    return `${opening}${tag === "pre" ? "\n" : ""}${around.laidOut ? generatedSign(element, around) : ""}${before}${content}${after}</${tag}>`;
  }

  /**
   * @param {Element | null} parent
   * @returns {Context}
   */
  function startAt(parent) {
    const isLight = getComputedStyle(document.documentElement).colorScheme === "normal";
    return {
      depth: 0,
      scope: frameScope,
      style: parent && getComputedStyle(parent),
      backdrop: !parent && isLight ? "rgb(255, 255, 255)" : null,
      laidOut: true,
      clipped: parent !== null,
      verbatim: false,
    };
  }

  const write = (/** @type {Element} */ element) => writeElement(element, startAt(element.parentElement));

  // MathJax 3 keeps each formula's TeX in memory and not in the DOM.
  function findFormulas() {
    try {
      for (const item of /** @type {any} */ (window).MathJax.startup.document.math) {
        if (item.inputJax.name === "TeX") formulas.set(item.typesetRoot, item.math);
      }
    } catch {
      // The page does not use it.
    }
  }

  return {
    frames,
    closedRoots,
    recordedRows,
    write,
    escape,
    sight: { isHidden, hidesItsText, letsAllEscape, generatedText, generatedSign, shadowOf, withoutFields, enter, startAt },

    /** @param {Annotator} [live] */
    page(live) {
      annotator = live;
      const root = frameScope ? document.body : document.documentElement;
      findFormulas();
      // The browser shows plain text and JSON in a page of its own making.
      const html = root && (/html/.test(document.contentType) || (live && root instanceof HTMLElement)) ? write(root) : "";
      annotator = undefined;
      moved.clear();
      return { html: html && !frameScope ? `<!DOCTYPE html>${html}` : html, charset: document.characterSet };
    },
  };
}

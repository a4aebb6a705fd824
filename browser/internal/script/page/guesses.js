// Guesses what a control without a name is for, as a person would: by its icon or by what is beside it.

/* exported createGuesses */

/** @param {ReturnType<typeof createSight>} sight */
function createGuesses({ look, textOf, parentOf, isShown }) {
  const WORD = /[\p{L}\p{N}]/u;
  const LONGEST = 60;
  const MOST_PARTS = 8;
  const TOOLTIP = /^(aria-description|(data-|mat|uib-)?(.*-)?(tooltip|tip|title|hint|tippy)(-content|-text)?)$/;
  const SETTING = /^(true|false|top|bottom|left|right|auto|\W*|[\d.]+|#.*)$/;
  const ICON_THEN_NAME = /(?:^|[\s#])(?:fa|bi|mdi|ti|pi|ri|lucide|[\w-]*icons?)[-_]+([a-z][\w-]*)/g;
  const NAME_THEN_ICON = /(?:^|\s)([a-z][\w-]{2,}?)-?[iI]con(?=\s|$)/g;
  const STYLING = /^(solid|regular|brands|light|outlined?|filled|button|btn|link|only|wrap(per)?|container|small|large|box|sm|md|lg|xs|xl|fw|svg|icon|ui|js|is|has|item|default|primary|secondary|basic|text|root|inner|left|right|active|selected|checked|disabled|control|form|input|field|space|state|corner|all|focus|hover|el|v|mui|muisvg|ant|oct|cod|glyph|size\w*)$/;
  const PURPOSE = /close|search|prev|next|copy|share|menu|cart|delete|remove|edit|expand|collapse|clear|filter|sort|upload|download|refresh|settings/;
  const CONTROLS = "input:not([type=hidden], [aria-hidden=true]), select, textarea, button, [role=checkbox], [role=radio], [role=switch], [role=slider], [role=combobox], [contenteditable]";
  const CELL = "td, th, [role=cell], [role=gridcell]";
  const HEADING = "h1, h2, h3, h4, h5, h6, legend, [role=heading]";

  /** @type {Map<Element, ReturnType<typeof headersOf>>} */
  const tables = new Map();
  /** @type {Map<Element, number>} */
  const rowNumbers = new Map();

  const short = (/** @type {string | null | undefined} */ text) => (text && text.length <= LONGEST && WORD.test(text) ? text : "");
  const partsOf = (/** @type {Element} */ element) => [element, ...Array.from(element.querySelectorAll("i, span, svg, use, img")).slice(0, MOST_PARTS)];

  /**
   * Turns a name from code into words, without those that choose a look.
   * @param {string} name
   */
  const inWords = (name) =>
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .filter((word) => /^[a-z]+$/.test(word) && !STYLING.test(word))
      .join(" ");

  /**
   * Returns the end of a name in words, without the prefix that it shares with the elements around it.
   * @param {string} name
   * @param {Element} element
   */
  function ownWords(name, element) {
    const [prefix] = /^[a-z]+[-_]/i.exec(name) ?? [];
    const isShared = prefix && element.parentElement?.closest(`[class*="${prefix}"], [id^="${prefix}"]`);
    return inWords(isShared ? name.slice(prefix.length) : name).split(" ").slice(-2).join(" ");
  }

  /** @param {Element} part */
  function fileOf(part) {
    const { backgroundImage, content, maskImage } = getComputedStyle(part);
    const address = part.getAttribute("src") ?? /url\("([^"]*)/.exec(backgroundImage + content + maskImage)?.[1] ?? "";
    return address.startsWith("data:") ? "" : inWords(/([^/]*)\.\w+(?:[?#]|$)/.exec(address)?.[1] ?? "");
  }

  /** @param {Element} part */
  function iconOf(part) {
    const named = part.getAttribute("data-icon") ?? /(.*)Icon$/.exec(part.getAttribute("data-testid") ?? "")?.[1] ?? (/icon/.test(part.localName) && part.getAttribute("name"));
    const classes = part.getAttribute(part.localName === "use" ? "href" : "class") ?? part.getAttribute("xlink:href") ?? "";
    const after = Array.from(classes.matchAll(ICON_THEN_NAME), ([, name]) => inWords(name) || (/^(left|right)$/.test(name) ? name : ""));
    const byClass = [...after, ...Array.from(classes.matchAll(NAME_THEN_ICON), ([, name]) => ownWords(name, part))];
    return (named && inWords(named.split(":").at(-1) ?? "")) || byClass.find(Boolean) || "";
  }

  /**
   * Recognises the choice that a combo box shows over its input, or within the same frame.
   * @type {(control: Element, near: Element) => boolean}
   */
  function isChoiceOf(control, near) {
    const [own, other] = [control.getBoundingClientRect(), near.getBoundingClientRect()];
    const isFramed = () => near.parentElement !== null && getComputedStyle(near.parentElement).borderTopWidth !== "0px" && near.parentElement.clientHeight < 60;
    return control.role === "combobox" && ((other.right > own.left + 2 && other.bottom > own.top + 2 && other.top < own.bottom) || isFramed());
  }

  /**
   * Returns the nearest text on one side of a node, or "" if another control comes first.
   * @param {Node} node
   * @param {"previousSibling" | "nextSibling"} side
   * @param {Element} control
   */
  function textNear(node, side, control) {
    for (let near = node[side], steps = 0; near && steps < 4; near = near[side], steps++) {
      if (near instanceof Element && (!isShown(near) || isChoiceOf(control, near))) continue;
      if (near instanceof Element && (look(near).kind || (near instanceof HTMLLabelElement && near.control && isShown(near.control)) || near.querySelector(`${CONTROLS}, [role=option], [role^=menuitem], [role=button]`))) return "";
      const text = near instanceof Element ? textOf(near) : near instanceof Text ? near.data.trim() : "";
      if (WORD.test(text)) return short(text);
    }
    return null;
  }

  /** @param {Element} cell */
  function headerOf(cell) {
    const table = cell.closest("table, [role=grid], [role=treegrid], [role=table]");
    if (table && !tables.has(table)) tables.set(table, headersOf(table));
    const headers = (table && tables.get(table)) || [];
    if (headers.length < 2 || headers.some((header) => header.cell === cell)) return null;
    const { left, width } = cell.getBoundingClientRect();
    return headers.find((header) => header.right > left + width / 2)?.text ?? "";
  }

  /** @param {Element} table */
  function headersOf(table) {
    const cells = table instanceof HTMLTableElement ? (table.tHead?.rows[0] ?? table.rows[0])?.querySelectorAll("th") : table.querySelectorAll("[role=columnheader]");
    return Array.from(cells ?? [], (cell) => ({ cell, right: cell.getBoundingClientRect().right, text: short(textOf(cell)) }));
  }

  /** @param {Element} row */
  function numberOf(row) {
    if (!rowNumbers.has(row)) Array.from(row.parentElement?.children ?? []).forEach((other, index) => rowNumbers.set(other, index + 1));
    return row.ariaRowIndex ? Number(row.ariaRowIndex) - 1 : rowNumbers.get(row);
  }

  return {
    /** @param {Element} element */
    tooltip(element) {
      const wrapper = element.parentElement?.childElementCount === 1 ? [element.parentElement] : [];
      for (const part of [...partsOf(element), ...wrapper]) {
        const told = Array.from(part.attributes).find(({ name, value }) => TOOLTIP.test(name) && !SETTING.test(value.trim()));
        if (told) return told.value.trim();
      }
      return "";
    },

    /** @param {Element} element */
    icon(element) {
      const isDrawn = element.checkVisibility();
      const parts = partsOf(element).filter((part) => !isDrawn || part.localName === "use" || part.checkVisibility()).toReversed();
      return parts.map(iconOf).find(Boolean) || parts.map(fileOf).find(Boolean) || "";
    },

    /**
     * Reads the page's own word for an element. Long lists of classes are of style alone.
     * @param {Element} element
     */
    purpose(element) {
      const classes = Array.from(element.classList);
      const own = classes.length <= 3 ? classes.filter((name) => !/[\d:]/.test(name)).toReversed() : [];
      return PURPOSE.exec(`${classes.join(" ")} ${element.id}`.toLowerCase())?.[0] ?? [element.id.replace(/.*[\d:].*/, ""), ...own].map((name) => ownWords(name, element)).find((words) => words.length > 2) ?? "";
    },

    /** @param {Element} element */
    shape(element) {
      const colour = element instanceof HTMLElement && element.childElementCount === 0 && element.style.backgroundColor;
      if (colour) return `${colour} box`;
      if (!(element instanceof SVGGraphicsElement) || element.localName === "svg") return "";
      const fill = element.getAttribute("fill") ?? element.style.fill;
      const kind = /[a-z]{3,}$/.exec(element.classList[0] ?? "")?.[0] || `${/^[#\w]+$/.test(fill) && fill !== "none" ? fill : ""} ${element.localName}`.trim();
      const groups = [element.parentElement, element.parentElement?.parentElement].filter((group) => group?.localName === "g" && group.querySelectorAll("text").length <= 3);
      const label = groups.map((group) => group && short(textOf(group))).find(Boolean);
      return element.querySelector("title")?.textContent?.trim() || (label ? `${kind} of ${label}` : kind);
    },

    /**
     * Names a control in a table by its column and its row.
     * @param {Element} node
     */
    cell(node) {
      const cell = node.closest(CELL);
      const column = cell && cell.querySelectorAll(CONTROLS).length <= 2 ? headerOf(cell) : null;
      if (!cell?.parentElement || column === null) return "";
      const row = cell.parentElement;
      const first = Array.from(row.children).find((other) => other !== cell && !other.querySelector(CONTROLS) && short(textOf(other)));
      return [column, first ? textOf(first) : `row ${numberOf(row)}`].filter(Boolean).join(", ");
    },

    /**
     * Returns the text after a box to tick, and for any other control the text before it.
     * @param {Element} control
     * @param {number} [levels] How many wrappers may lie between them.
     */
    beside(control, levels = 6) {
      const isChoice = look(control).element.matches("[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [class*=checkbox i]");
      for (let /** @type {Element | null} */ node = control, up = 0; node && node !== document.body && up < levels; node = parentOf(node), up++) {
        const text = (isChoice ? textNear(node, "nextSibling", control) : null) ?? textNear(node, "previousSibling", control);
        if (text !== null) return text;
      }
      return "";
    },

    /**
     * Returns the heading of the part of the page that starts with a node, or nearly.
     * @param {Element} control
     */
    heading(control) {
      for (let /** @type {Element | null} */ node = control, up = 0; node && up < 6; node = parentOf(node), up++) {
        const before = [node.previousElementSibling, node.previousElementSibling?.previousElementSibling].find((near) => near?.matches(HEADING));
        if (before) return short(textOf(before));
      }
      return "";
    },
  };
}

// Says what an element is to a visitor: its role, and whether it can be acted on.

/* exported createRoles */

/** @typedef {"link" | "button" | "input" | "select" | ""} Kind The sort of ID that an element gets. */

/** @param {ReturnType<typeof watchHistory>} history */
function createRoles(history) {
  // A listener on more text than this is there for the elements inside.
  const LONGEST_CLICKABLE_TEXT = 300;
  const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [onclick], [tabindex], [contenteditable]";

  const words = (/** @type {string} */ list) => new Set(list.split(" "));
  const table = (/** @type {string} */ list) => new Map(list.split(" ").map((pair) => /** @type {[string, string]} */ (pair.split(":"))));
  const TAG_ROLES = table(
    "article:article aside:complementary blockquote:blockquote button:button caption:caption dd:definition details:group " +
      "dialog:dialog dt:term fieldset:group figure:figure footer:contentinfo form:form frame:iframe h1:heading h2:heading h3:heading " +
      "h4:heading h5:heading h6:heading header:banner hr:separator iframe:iframe img:img li:listitem main:main menu:list meter:meter " +
      "nav:navigation ol:list output:status p:paragraph pre:code progress:progressbar search:search select:combobox summary:button " +
      "table:table td:cell textarea:textbox th:columnheader tr:row ul:list canvas:canvas video:video audio:audio",
  );
  const INPUT_ROLES = table(
    "button:button submit:button reset:button image:button file:button checkbox:checkbox radio:radio range:slider number:spinbutton search:searchbox",
  );
  const BUTTON_ROLES = words("button link tab menuitem option treeitem combobox");
  const FIELD_ROLES = words("checkbox switch radio menuitemcheckbox menuitemradio textbox searchbox slider spinbutton");
  const NEVER_CLICKABLE = words("html body main form fieldset dialog details iframe frame tbody thead tfoot option optgroup slot");
  const CONTAINER_ROLES = words("dialog alertdialog tabpanel tablist menu menubar listbox radiogroup region main grid tree toolbar");

  const declaredRole = (/** @type {Element} */ element) => /^\s*([a-z-]+)/.exec(element.getAttribute("role") ?? "")?.[1] ?? "";

  /** @param {Element} element */
  const isEditor = (element) =>
    (element.hasAttribute("contenteditable") || element.localName === "body") &&
    /** @type {HTMLElement} */ (element).isContentEditable &&
    (element.localName === "body" || !element.parentElement?.isContentEditable);

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {CSSStyleDeclaration | null} parentStyle
   */
  function seemsClickable(element, style, parentStyle) {
    const { onclick, onmousedown, ondblclick, ondrop, onmouseenter, onmouseover, oncontextmenu, control } = /** @type {HTMLLabelElement} */ (element);
    if (NEVER_CLICKABLE.has(element.localName) || (control && element.localName === "label")) return false;
    if (element.getAttribute("draggable") === "true" || ondrop) return true;
    const points = /pointer|grab/.test(style.cursor) && parentStyle?.cursor !== style.cursor;
    const listens = onclick || onmousedown || ondblclick || onmouseenter || onmouseover || oncontextmenu || history.listens(element);
    if (!points && !listens && !(Number(element.getAttribute("tabindex") ?? -1) >= 0)) return false;
    if (CONTAINER_ROLES.has(declaredRole(element)) || element.shadowRoot?.querySelector(CONTROLS)) return false;
    const text = element.textContent?.trim() ?? "";
    const inner = element.querySelector(CONTROLS);
    // A card or a row is a target of its own, and a mere wrapper of a control is not.
    if (inner) return (points || (Boolean(onclick) && text.length <= LONGEST_CLICKABLE_TEXT)) && text !== inner.textContent?.trim() && !inner.matches("input");
    return points || (text.length <= LONGEST_CLICKABLE_TEXT && (Boolean(listens) || !element.matches("pre, code, table")));
  }

  return {
    CONTROLS,

    /**
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     * @param {CSSStyleDeclaration | null} parentStyle
     * @param {boolean} inControl Whether a link or a control is around the element.
     * @returns {Kind}
     */
    kindOf(element, style, parentStyle, inControl) {
      switch (element.localName) {
        case "input": {
          const { type } = /** @type {HTMLInputElement} */ (element);
          return type === "hidden" ? "" : /^(button|submit|reset|image)$/.test(type) ? "button" : "input";
        }
        case "textarea":
          return "input";
        case "select":
          return "select";
        case "button":
        case "summary":
          return "button";
        case "a":
        case "area": {
          const href = element.getAttribute("href")?.trim();
          if (href !== undefined) return /^(#!?$|(javascript|vbscript|data|blob|about):)/i.test(href) ? "button" : "link";
        }
      }
      const role = declaredRole(element);
      if (isEditor(element)) return "input";
      if (FIELD_ROLES.has(role) || role === "combobox") {
        if (element.querySelector("input:not([type=hidden], [hidden], [aria-hidden]), textarea")) return "";
        return role === "combobox" ? "button" : "input";
      }
      if (BUTTON_ROLES.has(role)) return role !== "button" && element.querySelector("a[href]")?.textContent?.trim() === element.textContent?.trim() ? "" : "button";
      const isTarget = !inControl || element.hasAttribute("onclick");
      return isTarget && seemsClickable(element, style, parentStyle) ? "button" : "";
    },

    /**
     * Returns "" for an element that only holds others.
     * @param {Element} element
     * @param {Kind} kind
     */
    roleOf(element, kind) {
      const declared = declaredRole(element);
      if (declared && declared !== "none" && declared !== "presentation") return declared;
      if (element instanceof HTMLInputElement) return INPUT_ROLES.get(element.type) ?? "textbox";
      if (element instanceof HTMLSelectElement && (element.multiple || element.size > 1)) return "listbox";
      if (kind && element.matches("a[href], area")) return "link";
      if (kind === "input") return "textbox";
      if (element.matches(":is(article, aside, main, nav, section) :is(header, footer)")) return kind;
      const own = declared ? undefined : TAG_ROLES.get(element.localName);
      return kind === "button" && own !== "row" && own !== "heading" ? kind : (own ?? "");
    },
  };
}

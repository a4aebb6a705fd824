// Says what an element is to a visitor: its role, and whether it can be acted on.

/* exported createRoles */

/** @typedef {"link" | "button" | "input" | "select" | ""} Kind The sort of ID that an element gets. */

/** @param {ReturnType<typeof watchHistory>} history */
function createRoles(history) {
  const clickables = createClickables(history);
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
  const BUTTON_ROLES = words("button link tab menuitem option treeitem");
  const FIELD_ROLES = words("checkbox switch radio menuitemcheckbox menuitemradio textbox searchbox slider spinbutton");

  const declaredRole = (/** @type {Element} */ element) => /^\s*([a-z-]+)/.exec(element.getAttribute("role") ?? "")?.[1] ?? "";

  /** @param {Element} element */
  const isEditor = (element) =>
    (element.hasAttribute("contenteditable") || element.localName === "body") &&
    /** @type {HTMLElement} */ (element).isContentEditable &&
    (element.localName === "body" || !element.parentElement?.isContentEditable);

  /**
   * Reports whether a widget leaves its job to a field in it, other than the search box of its popup.
   * @param {Element} widget
   */
  const wrapsField = (widget) =>
    Array.from(widget.querySelectorAll("input:not([type=hidden], [hidden], [aria-hidden]), textarea")).some((field) => {
      for (let around = field.parentElement; around && around !== widget; around = around.parentElement) {
        if (floats(around) || getComputedStyle(around).display === "none") return false;
      }
      return true;
    });

  const floats = (/** @type {Element} */ element) => /absolute|fixed/.test(getComputedStyle(element).position);

  /**
   * Recognises a list of options that stands in the page, and is no popup of another control.
   * @param {Element} element
   */
  function isListBox(element) {
    if (declaredRole(element) !== "listbox" || !element.checkVisibility() || element.clientHeight === 0) return false;
    for (let /** @type {Element | null} */ around = element, up = 0; around && up < 5; around = around.parentElement, up++) {
      if (floats(around) || around.localName === "slot") return false;
    }
    return element.getRootNode() === document;
  }

  /**
   * Recognises a grid's cell or header that takes the focus, to be edited or to sort.
   * @param {Element} element
   * @param {string} role
   */
  function isActiveCell(element, role) {
    const isSorter = element.hasAttribute("aria-sort");
    if (!isSorter && !(/^(gridcell|columnheader)$/.test(role) && element.hasAttribute("tabindex"))) return false;
    if (role === "gridcell" && element.closest("[aria-readonly]")?.ariaReadOnly === "true") return false;
    const text = element.textContent?.trim();
    const inner = Array.from(element.querySelectorAll(CONTROLS)).filter((control) => control.checkVisibility());
    return role === "gridcell" ? inner.length === 0 : Boolean(text) && !inner.some((control) => control.textContent?.trim() === text);
  }

  return {
    CONTROLS,

    /**
     * Recognises a control whose content is not its name, but things of their own.
     * @param {Element} element
     * @param {Kind} kind
     */
    isHolder: (element, kind) =>
      kind === "select" ? declaredRole(element) === "listbox" : kind === "button" && !element.matches("button, a, [role=button], [role=gridcell]") && clickables.isDropZone(element),

    /**
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     * @param {CSSStyleDeclaration | null} parentStyle
     * @param {Element | null} control The link or control around the element.
     * @returns {Kind}
     */
    kindOf(element, style, parentStyle, control) {
      const role = declaredRole(element);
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
          return role === "combobox" ? "select" : FIELD_ROLES.has(role) ? "input" : "button";
        case "summary":
          return "button";
        case "a":
        case "area": {
          const href = element.getAttribute("href")?.trim();
          if (href !== undefined) return /^(#!?$|(javascript|vbscript|data|blob|about):)/i.test(href) ? "button" : "link";
        }
      }
      if (isEditor(element)) return "input";
      if (FIELD_ROLES.has(role) || role === "combobox") return wrapsField(element) ? "" : role === "combobox" ? "select" : "input";
      if (BUTTON_ROLES.has(role)) return role !== "button" && element.querySelector("a[href]")?.textContent?.trim() === element.textContent?.trim() ? "" : "button";
      if (role === "listbox") return isListBox(element) ? "select" : "";
      const isTarget = isActiveCell(element, role) || clickables.seemsClickable(element, style, parentStyle, control) || (!control && clickables.isDropZone(element));
      return isTarget ? "button" : "";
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
      return kind === "button" && own !== "row" && own !== "heading" && own !== "list" ? kind : (own ?? "");
    },
  };
}

// Finds what a style sheet shows only under the pointer, such as a menu or a row's buttons.

/* exported createHoverRules */

/** @typedef {{selector: string, style: CSSStyleDeclaration}} HoverRule Its selector matches as if everything were hovered. */

function createHoverRules() {
  const HOVER = /(?<!\\):hover\b/g;
  const HIDING = Object.entries({ display: "none", visibility: "hidden", opacity: "0" });

  /** @type {WeakMap<CSSStyleSheet, {count: number, rules: HoverRule[]}>} */
  const known = new WeakMap();

  /** @type {(style: CSSStyleDeclaration, hiding: string[]) => boolean} */
  const undoes = (style, [property, value]) => !["", value].includes(style.getPropertyValue(property));

  /**
   * @param {CSSRuleList} rules
   * @param {string} outer The selector of the rule that they are nested in.
   * @returns {HoverRule[]}
   */
  const rulesIn = (rules, outer) =>
    Array.from(/** @type {Iterable<Partial<CSSStyleRule>>} */ (rules)).flatMap(({ selectorText, style, cssRules }) => {
      const selector = selectorText?.replace(/(?<!\\)&/g, () => `:is(${outer})`) ?? outer;
      const hovered = selector.replace(HOVER, ":is(*)");
      const own = hovered !== selector && style && HIDING.some((hiding) => undoes(style, hiding)) ? [{ selector: hovered, style }] : [];
      return cssRules?.length ? own.concat(rulesIn(cssRules, selector)) : own;
    });

  /** @param {CSSStyleSheet} sheet */
  function rulesOf(sheet) {
    try {
      const count = sheet.cssRules.length;
      if (known.get(sheet)?.count !== count) known.set(sheet, { count, rules: rulesIn(sheet.cssRules, "") });
    } catch {
      // A sheet from another origin cannot be read.
    }
    return known.get(sheet)?.rules ?? [];
  }

  return {
    /**
     * Reports whether a hover undoes all that hides an element.
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     */
    reveal(element, style) {
      const { styleSheets, adoptedStyleSheets } = /** @type {Document} */ (element.getRootNode());
      // :is() forgives a selector that matches() would throw on.
      const rules = [...styleSheets, ...adoptedStyleSheets].flatMap(rulesOf).filter(({ selector }) => element.matches(`:is(${selector})`));
      const causes = HIDING.filter(([property, value]) => style.getPropertyValue(property) === value);
      return causes.length > 0 && causes.every((cause) => rules.some((rule) => undoes(rule.style, cause)));
    },
  };
}

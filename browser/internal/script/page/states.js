// Reads the value and the state of a control.

/* exported createStates */

/**
 * @param {ReturnType<typeof createSight>} sight
 * @param {(node: Element) => boolean} isSecret
 */
function createStates(sight, isSecret) {
  const BY_CLASS = /^(?!.*[:[])(?!.*(?:^|[-_])(?:not|non|no|un|in|text|fill|stroke|border|bg)[-_][a-z]+$)(?:.*[-_]|is)?(checked|selected|active|current|disabled)$/i;
  const DECLARED = "[aria-checked], [aria-pressed], [aria-selected], [aria-expanded], [aria-current], [aria-sort]";
  const TICK = "[class*=check i]:not([class*=checkbox i], [class*=checkout i]), [data-icon*=check], [data-testid^=Check]";

  /** @param {Element} element */
  function classState(element) {
    const own = Array.from(element.classList, (name) => BY_CLASS.exec(name)?.[1].toLowerCase());
    const words = [...own, /^(checked|on|active)$/.exec(element.getAttribute("data-state") ?? "")?.[0].replace("on", "checked")];
    return ["disabled", "checked"].find((state) => words.includes(state)) ?? (words.some(Boolean) ? "selected" : "");
  }

  /**
   * Recognises a tick that an item shows and the like item beside it does not.
   * @param {Element} element
   */
  function showsTick(element) {
    const tickOf = (/** @type {Element} */ item) => item.querySelector(`:is(svg, i):is(${TICK})`) ?? item.querySelector("svg, i");
    const isDrawn = (/** @type {Element} */ mark) => mark.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const own = element.childElementCount > 0 && element.role !== "gridcell" && tickOf(element);
    if (!own || !element.parentElement || element.parentElement.childElementCount > 200 || !isDrawn(own)) return false;
    return Array.from(element.parentElement.children).some((other) => {
      if (other.localName !== element.localName || other.classList[0] !== element.classList[0] || !isDrawn(other)) return false;
      const mark = tickOf(other);
      // An icon that only the item under the pointer shows is a hover effect.
      return mark ? mark.getAttribute("class") === own.getAttribute("class") && !isDrawn(mark) && (own.matches(TICK) || !element.matches(":hover")) : own.matches(TICK) && /^(option|menuitem)/.test(element.role ?? "");
    });
  }

  /**
   * Returns the states that no attribute of a standard control holds.
   * @param {Element} node
   */
  function impliedStates(node) {
    const { element, kind, isHolder } = sight.look(node);
    const sort = element.getAttribute("aria-sort");
    const states = [
      /^(a|de)scending$/.test(sort ?? "") && `sorted ${sort}`,
      element.matches("[aria-current]:not([aria-current=false])") && "current",
      isHolder && kind === "button" && "drop zone",
    ];
    if ((kind === "button" || kind === "link") && !element.matches(DECLARED) && !isHolder) {
      const item = element.parentElement?.matches("li") && element.parentElement.childElementCount === 1 ? element.parentElement : null;
      const state = classState(element) || (item && classState(item)) || (kind === "button" && showsTick(element) && "checked");
      if (state !== "disabled" || !element.matches(":disabled, [aria-disabled=true]")) states.push(state ?? false);
    }
    return states.filter((state) => typeof state === "string" && state !== "");
  }

  return {
    impliedStates,

    /** @param {Element} node */
    valueOf(node) {
      const { element, kind, isHolder } = sight.look(node);
      const editor = sight.editors.of(node);
      if (editor) return editor.text;
      if (node instanceof HTMLSelectElement) return Array.from(node.selectedOptions, (option) => option.label).join(", ");
      if (node instanceof HTMLInputElement) {
        if (node.type === "file") return Array.from(node.files ?? [], (file) => file.name).join(", ");
        if (kind === "button" || node.type === "checkbox" || node.type === "radio") return "";
        return node.value && isSecret(node) ? "••••••" : node.value;
      }
      if (node instanceof HTMLTextAreaElement && node.value && isSecret(node)) return "••••••";
      if (element.matches("textarea, progress, meter")) return String(/** @type {HTMLTextAreaElement} */ (node).value);
      const holdsText = kind === "input" ? !element.hasAttribute("aria-checked") : kind === "select" && !isHolder;
      return element.getAttribute("aria-valuenow") ?? (holdsText ? sight.textOf(node, "[role=listbox], [role=menu], [role=option], [role=menuitem]") : "");
    },

    /**
     * @param {Element} node
     * @param {string} role
     */
    statesOf(node, role) {
      const { element, kind } = sight.look(node);
      if (!kind && !element.hasAttributes() && role !== "heading") return [];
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
        ...(kind ? impliedStates(node) : []),
      ].filter((state) => typeof state === "string");
    },
  };
}

// Lists the fields of a document.

/* exported listFields, countMatches, stampField */

const LISTED = `${FIELDS}, button, [role=checkbox], [role=radio], [role=switch]`;

/** @param {any} control */
function listedType(control) {
  if (control.matches("input, button")) return ["button", "reset"].includes(control.type) ? kindOf(control) : control.type.replace("image", "submit");
  return control.matches("textarea") ? "textarea" : kindOf(control);
}

/**
 * Returns selectors for an element, the most lasting first. They may match others too.
 * @param {Element} element
 */
function selectorsOf(element) {
  const tag = CSS.escape(element.localName);
  const having = (/** @type {string} */ name) => `[${name}="${(element.getAttribute(name) ?? "").replace(/["\\\n\r\f]/g, (char) => CSS.escape(char))}"]`;
  const named = element.hasAttribute("name") ? tag + having("name") : "";
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const isAnchor = at !== element && (at.id !== "" || at === document.body);
    const place = isAnchor ? "" : `:nth-child(${[...(at.parentNode?.children ?? [])].indexOf(at) + 1})`;
    steps.unshift(isAnchor && at.id ? `#${CSS.escape(at.id)}` : CSS.escape(at.localName) + place);
    if (isAnchor) break;
  }
  const isChoice = element.matches("[type=radio], [type=checkbox], button") && element.hasAttribute("value");
  return [element.id && `#${CSS.escape(element.id)}`, named, named && isChoice ? named + having("value") : "", steps.join(" > ")].filter(Boolean);
}

/** @type {(root: Element, most: number) => object[]} */
function listFields(root, most) {
  const controls = descendants(root).filter((at) => at.matches(LISTED) && listedType(at) && surfacesOf(at).length > 0).slice(0, most);
  const sightings = pageScript().describeAll(controls);
  return controls.map((control, index) => {
    const { kind, value, secret, fieldDisabled, options } = inspect(control);
    const toggles = kind === "checkbox" || kind === "radio";
    const field = {
      name: control.getAttribute("name") ?? "",
      id: control.id,
      type: listedType(control),
      required: control.matches(":required, [aria-required=true]"),
      options: options.map(({ label }) => label),
      autocomplete: control.getAttribute("autocomplete") ?? "",
      disabled: fieldDisabled,
      checked: toggles && value === "true",
      value: secret || toggles ? "" : value,
    };
    return { sighting: sightings[index], selectors: selectorsOf(control), field };
  });
}

/** @type {(root: Element, selectors: string[]) => number[]} */
function countMatches(root, selectors) {
  const roots = [document, ...descendants(root).flatMap((at) => at.shadowRoot ?? [])];
  return selectors.map((selector) => roots.reduce((count, within) => count + within.querySelectorAll(selector).length, 0));
}

/** @type {(root: Element, request: {key: string, id: string}) => void} */
const stampField = (_, { key, id }) => pageScript().element(key)?.setAttribute("awr-field", id);

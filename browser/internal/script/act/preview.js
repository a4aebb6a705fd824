// Says what input to an element would set off: the control, its form and the words around it.

/* exported preview */

const MOST_PREVIEWED_FIELDS = 200;
const LONGEST_PREVIEWED_TEXT = 1500;
const PRESSABLE = "button, input:is([type=submit], [type=image], [type=button]), [role=button]";
const POPUPS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [popover]";

/** @type {(element: any) => string} */
const wordsIn = (element) => (element?.innerText ?? element?.textContent ?? "").trim().slice(0, LONGEST_PREVIEWED_TEXT);

/** @type {(element: Element) => {role: string, name: string, record?: string, inRecord?: boolean}} */
const sightingOf = (element) => Reflect.get(window, Symbol.for("awr")).describeAll([element])[0];

/** @type {(element: any) => boolean} */
const isSubmitter = (element) => Boolean(element.form) && element.matches("button, input") && ["submit", "image"].includes(element.type);

/**
 * Returns a form's controls. A field's name hides the form's own property of that name.
 * @type {(form: Element) => any[]}
 */
const elementsOf = (form) => [...Reflect.get(HTMLFormElement.prototype, "elements", form), ...form.querySelectorAll("[type=image], [contenteditable], iframe")];

/** @param {Element} element */
function popupAround(element) {
  const around = lineage(element).slice(1).filter((at) => !at.matches("html, body"));
  const isNamedSo = (/** @type {Element} */ at) => /modal|dialog|popup|popover|confirm/i.test(`${at.getAttribute("id")} ${at.getAttribute("class")}`);
  const isBrief = (/** @type {Element} */ at) => wordsIn(at).length < LONGEST_PREVIEWED_TEXT && !at.matches("nav, header, aside") && !at.querySelector("nav, main");
  return around.find((at) => at.matches(POPUPS)) ?? around.findLast((at) => (isNamedSo(at) || floats(at)) && isBrief(at));
}

/**
 * Returns what stands in for a form where there is none: the nearest small part that has a match.
 * @type {(element: Element, wanted: string) => Element | undefined}
 */
function groupAround(element, wanted) {
  for (const at of lineage(element).slice(1, 7)) {
    if (at.querySelector("form, nav") || at.querySelectorAll(`${PRESSABLE}, a[href]`).length > 12) return undefined;
    if (descendants(at).some((inner) => inner !== element && inner.matches(wanted) && isShown(inner))) return at;
    if (at.matches(`${POPUPS}, tr, li, section, article, header, footer`)) return undefined;
  }
  return undefined;
}

/**
 * Returns the text of a part without that of some of its controls, which tend to come last.
 * @type {(part: Element, controls: string) => string}
 */
function wordsBesides(part, controls) {
  return [...part.querySelectorAll(controls)].filter(isShown).map(wordsIn).reduceRight((left, label) => {
    const at = left.lastIndexOf(label);
    return at < 0 ? left : left.slice(0, at) + left.slice(at + label.length);
  }, wordsIn(part));
}

/**
 * Returns the text of the nearest part that says more than its controls do.
 * @param {Element} element
 */
function wordsAround(element) {
  for (const at of lineage(element).slice(1)) {
    if (wordsIn(at).length >= LONGEST_PREVIEWED_TEXT) break;
    if (/\p{L}{2}/u.test(wordsBesides(at, `${PRESSABLE}, select, a, label`))) return wordsBesides(at, `${PRESSABLE}, select`);
  }
  return "";
}

/** @param {Element} element */
function headingBefore(element) {
  for (const at of lineage(element).slice(1)) {
    const isBefore = (/** @type {Element} */ heading) => heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    const found = [...at.querySelectorAll("h1, h2, h3, h4, legend, [role=heading]")].findLast((heading) => isBefore(heading) && isShown(heading));
    if (found || at.matches(POPUPS)) return wordsIn(found);
  }
  return "";
}

/**
 * Returns the names that the page's author gave a control and its icon.
 * @param {Element} control
 */
function hintsOf(control) {
  const telling = /^(id|class|name|src|alt|title|(xlink:)?href|icon|on(click|change|submit)|data-(action|icon|lucide|test-?id|op|cmd)|.*[-:@]click)$/;
  const attributes = [control, ...descendants(control).slice(0, 8)].flatMap((at) => [...at.attributes]);
  const values = attributes.filter(({ name, value, ownerElement }) => telling.test(name) && !value.startsWith("data:") && !(name === "href" && ownerElement === control));
  const drawn = getComputedStyle(control, "::before").content;
  return [...values.map(({ value }) => value.slice(0, 200)), drawn === "none" ? "" : drawn].join(" ");
}

/**
 * Returns the request that a control declares, in HTML or for htmx, Turbo or Rails.
 * @type {(control: any, form: Element | null) => {method: string, address: string}}
 */
function requestOf(control, form) {
  const resolved = (/** @type {string} */ address) => URL.parse(address, document.baseURI)?.href ?? "";
  for (const at of form ? [control, form] : [control]) {
    for (const method of ["delete", "post", "put", "patch", "get"]) {
      const address = at.getAttribute(`hx-${method}`) ?? at.getAttribute(`data-hx-${method}`);
      if (address !== null) return { method, address: resolved(address) };
    }
  }
  if (form) {
    const chosen = (/** @type {string} */ name) => control.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
    return { method: chosen("method") || "get", address: resolved(chosen("action")) };
  }
  const href = control.getAttribute("href")?.trim() ?? "";
  if (/^(#!?$|javascript:|$)/i.test(href)) return { method: "", address: "" };
  return { method: control.getAttribute("data-turbo-method") ?? control.getAttribute("data-method") ?? "get", address: resolved(href) };
}

/** @type {(field: any, target: Element) => object[]} */
function previewField(field, target) {
  const name = field.getAttribute("name") ?? field.id;
  if (field.matches("iframe")) return [{ type: "frame", name, label: field.title }];
  if (field.matches("input[type=hidden]")) return [{ type: "hidden", name, value: field.value }];
  const { kind, type, value, secret } = inspect(field);
  const toggles = kind === "checkbox" || kind === "radio";
  if (!kind || !field.matches(FIELDS) || field.disabled || (toggles && value !== "true")) return [];
  const { name: label, record, inRecord } = sightingOf(field);
  const shown = toggles ? (inRecord && record) || field.value : value;
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  return [{ type: type || kind, name, label, autocomplete, secret, value: secret && shown ? "*" : shown, isTarget: field === target }];
}

/**
 * Returns the button that Enter stands for in a field, or in a dialog that has no focus.
 * @type {(field: any) => Element | undefined}
 */
function defaultButton(field) {
  const group = field === document.body ? descendants(field).findLast((at) => at.matches(POPUPS) && isShown(at)) : (field.form ?? groupAround(field, PRESSABLE));
  const buttons = group ? descendants(group).filter((at) => at.matches(PRESSABLE) && isShown(at)) : [];
  const follows = (/** @type {Element} */ button) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  return (field.form && elementsOf(field.form).find(isSubmitter)) || (field !== document.body && buttons.find(follows)) || buttons.at(-1);
}

/**
 * @param {Element} element
 * @param {"click" | "enter" | "change"} input
 */
function preview(element, input) {
  const target = input === "click" && !element.matches("label") ? (lineage(element).slice(0, 4).find((at) => at.matches(`${CONTROLS}, ${FIELDS}`)) ?? element) : controlOf(element);
  const isField = kindOf(target) !== "";
  const entersForm = input === "enter" && (isField || target === document.body);
  const control = (entersForm && defaultButton(target)) || target;
  const form = target.form ?? control.form ?? control.closest("form");
  const script = ["onclick", "onchange", "href"].map((name) => control.getAttribute(name)).join(" ");
  const submits = entersForm || isSubmitter(control) || (Boolean(form) && /submit\(/i.test(script));
  const popup = popupAround(control);
  const group = groupAround(control, `${FIELDS}, iframe`) ?? (entersForm ? target.parentElement : null);
  const fields = form ? elementsOf(form) : group ? descendants(popup ?? group).filter((at) => at.matches(`${FIELDS}, iframe`) && isShown(at)) : [];
  if (isField && !fields.includes(target)) fields.push(target);
  const { role, name, record, inRecord } = sightingOf(control);
  const isNameless = entersForm && control === target;
  const own = isSubmitter(control) && control.name ? [{ type: "hidden", name: control.name, value: control.value }] : [];
  return {
    role: isNameless ? "button" : role,
    name: isNameless ? "" : name || (isField ? "" : wordsIn(control)),
    text: kindOf(control) || control === document.body ? "" : wordsIn(control),
    hints: control === document.body ? "" : hintsOf(control),
    isField: isField && !submits,
    opens: control.matches("summary, [role=tab], [aria-expanded], [aria-haspopup=menu], [aria-haspopup=listbox], [aria-sort], [aria-sort] *, [type=reset]"),
    submits,
    inSearch: Boolean(target.closest("search, [role=search]")),
    ...requestOf(control, submits ? form : null),
    record: inRecord ? record : "",
    inDialog: Boolean(popup),
    around: popup ? wordsBesides(popup, PRESSABLE) : wordsAround(control),
    heading: headingBefore(control),
    fields: [...fields.slice(0, 10 * MOST_PREVIEWED_FIELDS).flatMap((field) => previewField(field, target)).slice(0, MOST_PREVIEWED_FIELDS), ...own],
  };
}

// Reads and sets form controls.

/* exported controlOf, inspect, accepts, takeFocus, placeCaret, selectContent, setValue, choose, selectOf, leave, fileInputs, focused, watchValidation, invalidFields */

const FIELDS = "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false]), [role=slider]";
const PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "range"];
const MOST_INVALID_FIELDS = 8;
const INVALID = Symbol.for("awr.invalid");

/**
 * Returns the field that an element is, labels or wraps, or else the element.
 * @param {Element} element
 * @returns {any}
 */
function controlOf(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element instanceof HTMLOptionElement) return element.closest("select") ?? element;
  if (element.matches(`${FIELDS}, [aria-checked], [role=listbox], body, html`)) return element;
  const inner = descendants(element).filter((at) => at.matches(`${FIELDS}, [role=combobox]`) && !at.matches("[aria-hidden=true]:not([type=file])"));
  if (element.matches("[role=combobox]") && pageScript()?.sight().look(element).kind) return element;
  return inner.length === 1 ? inner[0] : element;
}

/** @param {any} control */
function kindOf(control) {
  if (control instanceof HTMLSelectElement) return "select";
  if (editorOf(control)) return "code";
  if (control instanceof HTMLTextAreaElement) return "lines";
  if (control instanceof HTMLInputElement) {
    if (["checkbox", "radio", "file"].includes(control.type)) return control.type;
    if (["button", "submit", "reset", "image"].includes(control.type)) return "";
    return PICKERS.includes(control.type) ? "picker" : "line";
  }
  if (control.matches("[role=radio], [role=menuitemradio]")) return "radio";
  if (control.matches("[role=checkbox], [role=switch], [role=menuitemcheckbox]")) return "checkbox";
  if (control.matches("[role=slider], [role=spinbutton]")) return "stepper";
  return control.isContentEditable ? "editor" : isChooser(control) ? "chooser" : "";
}

/** @type {(control: any, kind: string) => string} */
function heldValue(control, kind) {
  if (kind === "checkbox" || kind === "radio") return String(control.checked === true || control.ariaChecked === "true");
  if (kind === "select") return [...control.selectedOptions].map((option) => option.label).join(", ");
  if (kind === "file") return [...control.files].map((file) => file.name).join(", ");
  if (kind === "code") return editorOf(control)?.text ?? "";
  if (kind === "stepper") return control.ariaValueNow ?? "";
  if (kind === "chooser") return shownChoice(control);
  return kind === "editor" ? control.innerText : kind ? control.value : "";
}

/** @param {Element} element */
function inspect(element) {
  const control = controlOf(element);
  const kind = kindOf(control);
  const hasDots = kind === "line" && !["", "none"].includes(getComputedStyle(control).getPropertyValue("-webkit-text-security"));
  const wasSecret = pageScript()?.isSecret(control) === true;
  const [isCell, boxes] = [kind === "" && control.matches("[role=gridcell]"), kind === "line" ? codeBoxes(control) : []];
  const chooses = kind === "chooser" || (kind === "line" && isChooser(control));
  const secret = hasDots || wasSecret || control.matches("input[type=password], input[autocomplete$=password]");
  // The browser's message for a bad address quotes parts of it.
  const problem = secret && control.validity?.typeMismatch ? `It takes a value of type ${control.type}.` : control.validationMessage;
  return {
    kind,
    type: control instanceof HTMLInputElement ? control.type : control.role === "listbox" ? "listbox" : "",
    value: isCell ? (control.innerText ?? "").trim() : heldValue(control, kind),
    secret,
    gone: !control.isConnected,
    disabled: isDisabled(element),
    fieldDisabled: isDisabled(control),
    readOnly: control.matches("[readonly]:not(select, [type=checkbox], [type=radio]), [aria-readonly=true]"),
    multiple: control.multiple === true,
    chooses,
    shown: chooses && !secret ? shownChoice(control) : "",
    hasPopup: control.matches("[role=combobox], [aria-haspopup=listbox]"),
    isOpen: control.matches("[aria-expanded=true], [role=listbox]"),
    isCell,
    boxes: boxes.length,
    code: secret || kind !== "line" ? "" : boxes.map((box) => box.value).join("") || (control.value.length === 1 ? rowText(control) : ""),
    option: element instanceof HTMLOptionElement && !isShown(element) ? element.index : -1,
    least: parseFloat(control.ariaValueMin),
    most: parseFloat(control.ariaValueMax),
    maxLength: control.maxLength ?? -1,
    problem: (control.willValidate && problem) || "",
    options: (kind === "select" ? [...control.options] : []).map((option) => ({
      label: option.label,
      value: option.value,
      disabled: option.matches(":disabled"),
    })),
  };
}

/**
 * Reports whether a field of this type can hold a value, by trying it on a copy.
 * @type {(element: Element, value: string) => boolean}
 */
function accepts(element, value) {
  const copy = controlOf(element).cloneNode();
  copy.value = value;
  if (copy.type === "range") return value !== "" && Number(copy.value) === Number(value);
  if (copy.type === "color") return copy.value === value.toLowerCase();
  return value === "" || copy.value !== "";
}

function focused() {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active ? [active] : [];
}

/**
 * Reports whether the element took the focus, without which keys would go elsewhere.
 * @param {Element} element
 */
function takeFocus(element) {
  const control = element.matches(CONTROLS) ? element : controlOf(element);
  if (focused()[0] === control) return true;
  const host = lineage(control).findLast((at) => control.isContentEditable && /** @type {HTMLElement} */ (at).isContentEditable) ?? control;
  if (host === document.body && !host.isContentEditable) /** @type {HTMLElement} */ (focused()[0]).blur();
  host.focus();
  return focused().some((active) => holds(host, active));
}

/** @param {Element} element */
function selectContent(element) {
  const control = controlOf(element);
  if (!takeFocus(control)) return false;
  if (control.isContentEditable) getSelection()?.selectAllChildren(control);
  else control.select();
  return true;
}

/**
 * Focuses a field. If it had no caret, that goes to the end. Code editors keep their own.
 * @param {Element} element
 */
function placeCaret(element) {
  const control = controlOf(element);
  if (focused()[0] === control || editorOf(control)) return takeFocus(control);
  if (!selectContent(control)) return false;
  if (control.selectionStart == null) getSelection()?.collapseToEnd();
  else control.selectionStart = control.value.length;
  return true;
}

/** @param {Element} element */
const leave = (element) => controlOf(element).blur();

/** @param {Element} control */
function announceChange(control) {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a picker, which takes no keys that are the same in every locale.
 * @type {(element: Element, value: string) => void}
 */
function setValue(element, value) {
  const control = controlOf(element);
  control.focus();
  // React ignores a value that went through its own setter on the element.
  Reflect.set(HTMLInputElement.prototype, "value", value, control);
  announceChange(control);
}

/** @type {(element: Element, indexes: number[]) => void} */
function choose(element, indexes) {
  const control = controlOf(element);
  control.focus();
  control.selectedIndex = -1;
  for (const index of indexes) control.options[index].selected = true;
  announceChange(control);
}

/** @param {Element} option */
const selectOf = (option) => [controlOf(option)].filter((control) => control !== option);

/** @param {Element} element */
const fileInputs = (element) => [controlOf(element)].filter((control) => kindOf(control) === "file");

/**
 * Starts a new list of the fields that fail validation near an element.
 * @param {Element} element
 */
function watchValidation(element) {
  Reflect.get(window, INVALID)?.watching.abort();
  const [watching, fields] = [new AbortController(), new Set()];
  Object.defineProperty(window, INVALID, { value: { watching, fields }, configurable: true });
  for (const root of new Set(lineage(element).map((at) => at.getRootNode()))) {
    root.addEventListener("invalid", (event) => fields.add(event.target), { capture: true, signal: watching.signal });
  }
}

/** @returns {Element[]} */
const invalidFields = () => [...(Reflect.get(window, INVALID)?.fields ?? [])].slice(0, MOST_INVALID_FIELDS);

// Finds the native list or picker that is open in a document, which no picture shows, and sets its value.

/* exported takePicker, describePicker, pick */

/** @typedef {HTMLSelectElement | HTMLInputElement} Picked */

/** Closes the open one, and returns its control. */
function takePicker() {
  let control = /** @type {Picked | null} */ (document.activeElement);
  while (control?.shadowRoot?.activeElement) control = /** @type {Picked} */ (control.shadowRoot.activeElement);
  if (!control?.matches("select:open, input:not([list]):open") || getComputedStyle(control).appearance === "base-select") return null;
  control.blur();
  control.focus();
  return control;
}

/** @param {Picked | null} control */
function describePicker(control) {
  if (!control) return null;
  const label = [...(control.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(control)).map((node) => node.textContent);
  const message = control.ariaLabel ?? label.join("").trim();
  if (control instanceof HTMLInputElement) return { type: control.type, message, value: control.value };
  const options = [...control.options].map((option) => ({ label: option.label, disabled: option.matches(":disabled") || option.hidden === true }));
  return { type: "select", message, value: String(control.selectedIndex), options };
}

/** @type {(control: Picked, value: string) => void} */
function pick(control, value) {
  if (control instanceof HTMLSelectElement) control.selectedIndex = Number(value);
  // A library may have put its own setter on the element, which would hide the change from it.
  else Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(control, value);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

// Reads the fields that a page builds itself: combo boxes, sliders and rows of code boxes.

/* exported isChooser, searchFields, shownChoice, rowText, steppedValue, codeBoxes, dropPoint, neighbours */

/** @param {Element} control */
const isChooser = (control) =>
  control.matches("[role=combobox], [role=listbox], [aria-haspopup=listbox], [aria-autocomplete=list], [aria-autocomplete=both]") ||
  (control.localName === "input" && (control.matches("[readonly]") || control.closest("[role=combobox]") !== null));

/**
 * Returns the element with the focus, if that is part of a combo box or of its popup.
 * @param {Element} box
 */
function searchFields(box) {
  const isPopup = (/** @type {Element} */ layer) =>
    /absolute|fixed/.test(getComputedStyle(layer).position) && !holds(layer, box) && layer.querySelector("[role=listbox], [role=option], [role=menu], [role=tree]");
  return focused().filter((active) => holds(box, active) || active === controlOf(box) || lineage(active).some(isPopup));
}

/**
 * Returns what a row of fields holds together, where a page may have spread a code over it.
 * @param {Element} control
 */
function rowText(control) {
  const row = lineage(control).slice(1, 7).find((around) => around.querySelectorAll("input").length > 2);
  const fields = Array.from(row?.querySelectorAll("input") ?? []).filter(isShown);
  return fields.length <= 12 && fields.every((field) => field.value.length <= 1 && field.type !== "password") ? fields.map((field) => field.value).join("") : "";
}

/**
 * Returns what a combo box shows. Its input may be for searching alone, with the choice beside it.
 * @param {Element} control
 */
function shownChoice(control) {
  const POPUP = "[role=listbox], [role=menu], [role=option], [role=menuitem], label, legend";
  const sight = pageScript().sight();
  if (control.matches("[role=listbox]")) return Array.from(control.querySelectorAll("[aria-selected=true]"), (option) => sight.textOf(option)).join(", ");
  if (!(control instanceof HTMLInputElement)) return sight.textOf(control, POPUP);
  const fieldsIn = (/** @type {Element} */ box) => box.querySelectorAll(":is(input:not([type=hidden]), select, textarea):not([aria-hidden=true])").length;
  const boxes = lineage(control).slice(1, 6).filter((box) => fieldsIn(box) <= 1 && box.clientHeight < 200 && !box.matches("form, body, main"));
  return control.value || (boxes.map((box) => sight.textOf(box, POPUP)).find(Boolean) ?? "");
}

/** @param {Element} element */
async function steppedValue(element) {
  await nextFrame();
  return Number(controlOf(element).ariaValueNow);
}

/**
 * Returns the boxes that take a code one character each, from this one on, or none.
 * @param {Element} element
 */
function codeBoxes(element) {
  const control = controlOf(element);
  const isBox = (/** @type {HTMLInputElement} */ field) => field.maxLength === 1 || (field.size === 1 && field.maxLength < 0);
  if (!(control instanceof HTMLInputElement) || !isBox(control)) return [];
  for (const around of lineage(control).slice(1, 5)) {
    const fields = Array.from(around.querySelectorAll("input")).filter(isShown);
    if (!fields.every(isBox)) break;
    if (fields.length > 3) return fields.slice(fields.indexOf(control));
  }
  return [];
}

/**
 * Returns the words of the items before and after the one that an element is, or is the handle of.
 * @param {Element} element
 */
function neighbours(element) {
  const sight = pageScript().sight();
  const item = lineage(element).find((at) => at.textContent?.trim());
  const textOf = (/** @type {Element | null | undefined} */ other) => (other && other.localName === item?.localName && isShown(other) ? sight.textOf(other) : "");
  return { before: textOf(item?.previousElementSibling), after: textOf(item?.nextElementSibling) };
}

/**
 * Says how far from its middle to let go over a target: beyond the middle of an item, so as to take
 * its place, and at the end of a list.
 * @param {Element} target
 * @param {Point} way From where the drag began to the target.
 * @returns {Point}
 */
function dropPoint(target, way) {
  const box = target.getBoundingClientRect();
  const isLike = (/** @type {Element | null} */ other) => other?.localName === target.localName && other.classList[0] === target.classList[0];
  const last = pageScript().sight().look(target).isHolder ? target.lastElementChild?.getBoundingClientRect() : undefined;
  if (last && box.bottom <= innerHeight && last.width > box.width / 2) return { x: 0, y: Math.max(box.height / 2 - 3, 0) };
  const others = [target.nextElementSibling, target.previousElementSibling].flatMap((other) => (other && isLike(other) ? other.getBoundingClientRect() : []));
  const isRow = others.some((other) => Math.abs(other.top - box.top) < 2 && Math.abs(other.height - box.height) < 2);
  const isColumn = others.some((other) => Math.abs(other.left - box.left) < 2 && Math.abs(other.width - box.width) < 2);
  if (last || !target.parentElement || !(isRow || isColumn)) return { x: 0, y: 0 };
  // What comes from another list goes before the item.
  const [list, from] = [target.parentElement.getBoundingClientRect(), { x: box.left + box.width / 2 - way.x, y: box.top + box.height / 2 - way.y }];
  const isWithin = from.x >= list.left && from.x <= list.right && from.y >= list.top && (from.y <= list.bottom || list.height === 0);
  const side = isWithin && (Math.abs(way.y) > box.height / 2 ? way.y : way.x) > 0 ? 1 : -1;
  return isRow ? { x: side * Math.min(box.width / 4, 40), y: 0 } : { x: 0, y: side * Math.min(box.height / 4, 40) };
}

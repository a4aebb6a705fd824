// Tells a control's own decoration from something that is in its way.

/* exported isOwnCover */

/**
 * Reports whether a click on what lies over an element is a click on the element: a field's own
 * label or value, or the clear sheet that makes all of a card lead where its title does.
 * @param {Element} element
 * @param {Element} hit
 */
function isOwnCover(element, hit) {
  const DEEPEST = 5;
  const CONTROLS = "a[href], button, input, select, textarea, [role=button], [role=option], [role^=menuitem], [role=dialog], [role=listbox], [role=menu]";

  let shared = element.parentElement;
  for (let up = 1; shared && !shared.contains(hit) && up < DEEPEST; up++) shared = shared.parentElement;
  if (!shared?.contains(hit) || shared.matches("html, body, main, form")) return false;
  const [own, whole, over] = [element, shared, hit].map((part) => part.getBoundingClientRect());
  const isWithin = over.top >= whole.top - 12 && over.bottom <= whole.bottom + 12 && over.left >= whole.left - 2 && over.right <= whole.right + 2;
  const style = getComputedStyle(hit);
  if (!isWithin || style.position === "fixed" || /wait|progress|not-allowed/.test(style.cursor) || shared.closest("[aria-busy=true]")) return false;

  if (element.matches("input, select, textarea, [role=combobox], [role=checkbox], [role=switch], [role=radio]")) {
    const other = hit.closest(CONTROLS);
    const fields = Array.from(shared.querySelectorAll(":is(input, select, textarea):not([aria-hidden=true])")).filter((field) => field.checkVisibility());
    return fields.length <= 1 && whole.height <= Math.max(2 * own.height, 60) && (!other || other.contains(element));
  }
  if (shared === hit) return false;
  const link = hit.closest("a[href]");
  if (link && element.matches("a[href]")) return link.getAttribute("href") === element.getAttribute("href");
  const isClear = !hit.textContent?.trim() && hit.childElementCount === 0 && style.backgroundColor.endsWith(", 0)") && style.backgroundImage === "none";
  const isSheet = isClear && over.width * over.height > 0.8 * whole.width * whole.height && whole.height < 0.8 * innerHeight;
  const isTitle = !element.matches(CONTROLS) || element === shared.querySelector(":is(h1, h2, h3, h4, h5, h6) a[href]") || (element.localName === "a" && shared.querySelectorAll("a[href]").length === 1);
  return isSheet && isTitle && Boolean(link ?? hit.closest("button") ?? (style.cursor === "pointer" || Reflect.get(hit, "onclick") || Reflect.get(window, Symbol.for("awr")).sight().look(hit).kind));
}

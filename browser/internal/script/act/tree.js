// Walks the tree as it is drawn, through slots and shadow roots.

/* exported CONTROLS, pageScript, lineage, holds, descendants, boxesOf, isShown, isDisabled, nextFrame */

const CONTROLS =
  "a[href], button, input, select, textarea, summary, [onclick], [role=button], [role=link], [role=tab], [role=menuitem]";

/** Returns what install.js has left in the page. An isolated world, such as a file chooser's, lacks it. */
const pageScript = () => Reflect.get(window, Symbol.for("awr"));

/**
 * Returns an element and its ancestors, nearest first.
 * @param {Element} element
 */
function lineage(element) {
  const found = [];
  for (let at = /** @type {Element | undefined} */ (element); at; ) {
    found.push(at);
    at = at.assignedSlot ?? at.parentElement ?? /** @type {ShadowRoot | null} */ (at.parentNode)?.host;
  }
  return found;
}

/** @type {(outer: Element, inner: Element) => boolean} */
const holds = (outer, inner) => lineage(inner).includes(outer);

/**
 * @param {Element | ShadowRoot} root
 * @returns {Element[]}
 */
function descendants(root) {
  const within = (/** @type {Element | ShadowRoot} */ node) =>
    "shadowRoot" in node && node.shadowRoot ? descendants(node.shadowRoot) : [];
  return [...within(root), ...[...root.querySelectorAll("*")].flatMap((element) => [element, ...within(element)])];
}

/**
 * Returns the boxes that an element is drawn in, or else those of its content.
 * @param {Element} element
 */
function boxesOf(element) {
  const withArea = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  const own = withArea(element.getClientRects());
  if (own.length > 0) return own;
  const content = document.createRange();
  content.selectNodeContents(element);
  return withArea(content.getClientRects());
}

/** @param {Element} element */
function isShown(element) {
  const isDrawn = getComputedStyle(element).display === "contents" || element.checkVisibility({ visibilityProperty: true });
  return isDrawn && boxesOf(element).length > 0;
}

/** @param {Element} element */
function isDisabled(element) {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  return lineage(control ?? element).some((at) => at.matches(":disabled:not(fieldset), [aria-disabled=true]"));
}

/** @returns {Promise<void>} */
const nextFrame = () =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, 100); // A frame that is out of sight draws nothing.
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  });

// Scrolls the page, or a pane within it.

/* exported scrollPane, bringIntoView, scrollOffset */

/** @type {(pane: Element, sideways: boolean) => number} */
const roomIn = (pane, sideways) => (sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight);

/**
 * Returns the pane that holds an element. For the root it is the open dialog's pane, the page or,
 * where the page itself does not scroll, the largest pane.
 * @type {(element: Element, sideways: boolean) => Element}
 */
function paneOf(element, sideways) {
  const page = document.scrollingElement ?? document.documentElement;
  const scrolls = (/** @type {Element} */ at) =>
    roomIn(at, sideways) > 1 && /auto|scroll/.test(getComputedStyle(at)[sideways ? "overflowX" : "overflowY"]);
  if (element !== document.documentElement) return lineage(element).find(scrolls) ?? page;
  const middle = lineage(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }) ?? element);
  const inDialog = middle.slice(0, middle.findLastIndex(floats) + 1).find(scrolls);
  if (inDialog || roomIn(page, sideways) > 1) return inDialog ?? page;
  const area = (/** @type {Element} */ at) => at.clientWidth * at.clientHeight;
  return descendants(element).filter(scrolls).toSorted((a, b) => area(b) - area(a))[0] ?? page;
}

/**
 * Scrolls by an amount, or by most of a screen, and says where the pane was and is.
 * @param {Element} element
 * @param {{direction: string, amount: number, measureOnly: boolean}} request
 */
async function scrollPane(element, { direction, amount, measureOnly }) {
  const sideways = direction === "left" || direction === "right";
  const pane = paneOf(element, sideways);
  // An editor or a virtual list may clip its content and move it by script.
  const clips = (/** @type {Element} */ at) => getComputedStyle(at).overflowY === "hidden" && at.clientHeight > 40 && roomIn(at, sideways) > 20;
  const around = lineage(element);
  if ((editorOf(element) && !holds(editorOf(element)?.frame ?? pane, pane)) || around.slice(0, around.indexOf(pane)).some(clips)) return { isScripted: true };
  const offset = () => Math.round(Math.abs(sideways ? pane.scrollLeft : pane.scrollTop));
  const from = offset();
  if (!measureOnly) {
    const screen = sideways ? pane.clientWidth : pane.clientHeight;
    const distance = direction === "top" || direction === "bottom" ? pane.scrollHeight : amount || 0.8 * screen;
    const sign = ["up", "left", "top"].includes(direction) ? -1 : 1;
    pane.scrollBy({ [sideways ? "left" : "top"]: sign * distance, behavior: "instant" });
    await nextFrame();
    await nextFrame(); // Intersection observers run after the first.
  }
  return { from, to: offset(), room: roomIn(pane, sideways) };
}

/**
 * Reports whether the element had to move.
 * @param {Element} element
 */
async function bringIntoView(element) {
  const surface = surfacesOf(element).at(-1);
  if (!surface) return { hidden: true };
  const before = surface.getBoundingClientRect();
  surface.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const after = surface.getBoundingClientRect();
  await nextFrame();
  await nextFrame();
  return { moved: before.x !== after.x || before.y !== after.y };
}

const scrollOffset = () => Math.round(scrollY);

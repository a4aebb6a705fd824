// Finds where a pointer would reach an element, or what is in its way.

/* exported aim, aimThroughFrame, obstacles, openers */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{state: "ready" | "gone" | "hidden" | "covered" | "unreachable", hovered?: boolean} & Partial<Point>} Aim */

const MOST_COVER_BUTTONS = 6;

/**
 * @param {Point} point
 * @param {Element} [near] An element whose own root is asked, since a closed one hides what it holds.
 */
function elementAt({ x, y }, near) {
  const root = near?.getRootNode();
  let hit = (root instanceof ShadowRoot && root.mode === "closed" ? root : document).elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * Returns what takes a click for an element: itself and, as with a styled checkbox, its labels.
 * @param {Element} element
 */
function surfacesOf(element) {
  const takesLabels = element.matches("[type=checkbox], [type=radio], [type=file]");
  const own = [element, ...((takesLabels && /** @type {HTMLInputElement} */ (element).labels) || [])].filter(isShown);
  const frame = editorOf(element)?.frame;
  if (frame && !(element instanceof HTMLElement && element.isContentEditable)) return [frame];
  // A widget draws itself around an input that it clips away.
  const isClipped = (/** @type {Element} */ at) => getComputedStyle(at).clip !== "auto" || getComputedStyle(at).clipPath.startsWith("inset(50%");
  const clipper = own.length === 1 && element.matches("[type=range], [type=checkbox], [type=radio]") ? lineage(element).slice(0, 2).findLast(isClipped) : undefined;
  return clipper?.parentElement && isShown(clipper.parentElement) ? [clipper.parentElement] : own;
}

/**
 * Returns the middle of a tree item's own words. The rest of its box is its caret, its children or nothing.
 * @param {Element} element
 * @returns {Point[]}
 */
function pointsOnTitle(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (element.matches("[role=treeitem]") && texts.nextNode()) {
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const { left, top, width, height } = range.getBoundingClientRect();
    if (width > 0 && /\p{L}|\d/u.test(texts.currentNode.nodeValue ?? "")) return [{ x: left + width / 2, y: top + height / 2 }];
  }
  return [];
}

/**
 * Returns points spread over the part of an element that is in the viewport, the middle first.
 * @param {Element} element
 * @returns {Point[]}
 */
function pointsOn(element) {
  const shares = [0.5, 0.15, 0.85, 0.03];
  return boxesOf(element).slice(0, 4).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) return [];
    return shares.slice(0, 3).flatMap((down) => shares.map((across) => ({ x: left + width * across, y: top + height * down })));
  });
}

/**
 * Returns a point at which a click goes to the element, and if possible to no control inside it.
 * @param {Element} element
 */
function clearPoint(element) {
  let onInnerControl, onOwnCover;
  for (const surface of surfacesOf(element)) {
    for (const point of [...pointsOnTitle(surface), ...pointsOn(surface)]) {
      const hit = elementAt(point, surface);
      const path = hit ? lineage(hit) : [];
      const depth = path.indexOf(surface);
      if (depth >= 0 && !path.slice(0, depth).some((at) => at !== element && at.matches(CONTROLS))) return point;
      if (depth >= 0 && surface === element) onInnerControl ??= point;
      // Slotted text counts as its host's, and a button's icon may leave the pointer to the button.
      const standsIn = hit && holds(hit, surface) && (element.matches(CONTROLS) ? isSlottedText(hit, surface) : hit.matches(CONTROLS));
      if (standsIn) return point;
      if (path.some((at) => at instanceof HTMLLabelElement && at.control === element) && !hit?.matches(CONTROLS)) return point;
      if (depth < 0 && hit && !onOwnCover && pageScript()?.isOwnCover(element, hit)) onOwnCover = point;
    }
  }
  return onInnerControl ?? onOwnCover;
}

/** @type {(host: Element, inner: Element) => boolean} */
const isSlottedText = (host, inner) => host.shadowRoot === inner.getRootNode() && inner.querySelector("slot") !== null;

/**
 * Reports whether an element hides its content by other means than display and visibility.
 * @param {Element} element
 */
function isFolded(element) {
  const { opacity, overflow, display } = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  return opacity === "0" || (overflow !== "visible" && display !== "contents" && (width <= 1 || height <= 1));
}

/** @param {Element} element */
const floats = (element) =>
  element.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]") || getComputedStyle(element).position === "fixed";

/**
 * Returns the whole of the thing that lies over an element.
 * @param {Element} element
 * @param {Point | null} point
 */
function coverOf(element, point) {
  const at = point ?? surfacesOf(element).flatMap(pointsOn)[0];
  const hit = at && elementAt(at);
  const apart = hit ? lineage(hit).filter((above) => !holds(above, element) && !holds(element, above)) : [];
  return apart.findLast(floats) ?? apart.findLast((above) => getComputedStyle(above).position !== "static") ?? apart[0];
}

/**
 * Scrolls an element into view if need be, and says where to point. A field that takes keys is
 * only covered by what floats over the page, and not by its own placeholder.
 * @param {Element} target
 * @param {{forKeys: boolean}} request
 * @returns {Promise<Aim>}
 */
async function aim(target, { forKeys }) {
  const element = forKeys ? controlOf(target) : target;
  if (pageScript()?.mayMove() ?? true) await nextFrame();
  if (!element.isConnected) return { state: "gone" };
  const [surface] = surfacesOf(element).toReversed();
  if (!surface) return { state: "hidden" };
  let point = clearPoint(element);
  const around = lineage(surface);
  const fixedAt = around.findIndex((at) => getComputedStyle(at).position === "fixed");
  if (!point && around.slice(1, fixedAt < 0 ? undefined : fixedAt + 1).some(isFolded)) return { state: "hidden" };
  // A bar that sticks to one edge leaves another free.
  for (const block of /** @type {const} */ (["center", "end", "start", "center"])) {
    if (point) break;
    surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
    pageScript()?.expectFrame(); // The page answers a scroll in its next one.
    point = clearPoint(element);
  }
  // In quirks mode, a bare :hover matches only links.
  if (point) return { state: "ready", ...point, hovered: elementAt(point, surface)?.matches(":is(:hover)") };
  const cover = coverOf(element, null);
  if (fixedAt >= 0 && pointsOn(surface).length === 0) return { state: "hidden" };
  if (forKeys && !(cover && floats(cover))) return { state: "ready", ...pointsOn(surface)[0] };
  return { state: cover ? "covered" : "unreachable" };
}

/**
 * Turns a point in a frame into one in the document around it.
 * @param {Element} frame
 * @param {Point} inner
 * @returns {Aim & Point}
 */
function aimThroughFrame(frame, inner) {
  const outer = () => {
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    return {
      x: box.left + scale * (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x),
      y: box.top + scale * (frame.clientTop + parseFloat(style.paddingTop) + inner.y),
    };
  };
  if (!isShown(frame)) return { state: "hidden", ...inner };
  if (elementAt(outer()) !== frame) frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (!elementAt(outer())) scrollBy({ top: outer().y - innerHeight / 2, behavior: "instant" });
  const point = outer();
  return { state: elementAt(point) === frame ? "ready" : coverOf(frame, point) ? "covered" : "unreachable", ...point };
}

/**
 * Returns what covers an element, and then the buttons that may send it away.
 * @param {Element} element
 * @param {Point | null} point
 */
function obstacles(element, point) {
  const cover = coverOf(element, point);
  if (!cover) return [];
  const isClickable = (/** @type {Element} */ at) => at.matches(CONTROLS) && !at.matches("input:not([type=button], [type=submit])");
  const buttonsOf = (/** @type {Element} */ box) => descendants(box).filter((at) => isClickable(at) && isShown(at) && clearPoint(at));
  // A backdrop is often the empty neighbour of its dialog.
  const neighbours = [...(cover.parentNode?.children ?? [])].filter((at) => floats(at) && !holds(at, element)).toReversed();
  const whole = [cover, ...neighbours].find((box) => buttonsOf(box).length > 0) ?? cover;
  const linksLast = buttonsOf(whole).toSorted((a, b) => Number(a.matches("a")) - Number(b.matches("a")));
  return [whole, ...linksLast.slice(0, MOST_COVER_BUTTONS)];
}

/**
 * Returns the control that opens the outermost closed thing around an element, if one is found.
 * @param {Element} element
 * @param {boolean} byHover Whether whatever holds it will do, since a hover there may open it.
 * @returns {Element[]}
 */
function openers(element, byHover) {
  const isClosed = (/** @type {Element} */ at) => !at.checkVisibility({ visibilityProperty: true }) || isFolded(at);
  const around = lineage(element).filter((at) => getComputedStyle(at).display !== "contents");
  const closed = around.findLast(isClosed);
  if (!closed) return [];
  const root = /** @type {Document} */ (closed.getRootNode());
  const declared = around.slice(0, around.indexOf(closed) + 1).toReversed().flatMap((at) => {
    const id = CSS.escape(at.id);
    const pointing = id ? root.querySelectorAll(`[aria-controls~=${id}], [popovertarget=${id}], [commandfor=${id}]`) : [];
    return [...pointing, at.matches("[role=tabpanel], [role=menu]") ? root.getElementById(at.getAttribute("aria-labelledby") ?? "") : null];
  });
  const parent = closed.parentElement;
  const summary = parent?.matches("details:not([open])") ? parent.querySelector("summary") : null;
  const before = closed.previousElementSibling;
  const isMenu = closed !== element || parent?.matches("li, td");
  const beside = isMenu ? [before?.matches(CONTROLS) ? before : before?.querySelector("[aria-expanded], [aria-haspopup]")] : [];
  const holder = !byHover || parent?.matches("body, html, main, form") ? [] : [before, parent];
  const opener = [summary, ...declared, ...beside, ...holder].find((at) => at && isShown(at));
  return opener ? [opener] : [];
}

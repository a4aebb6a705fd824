// Text only ever enters a page as text nodes, by way of this.

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Lays an element over a part of its parent, which shows the area of a page.
 * @type {(element: HTMLElement, part: Box, area: Box) => void}
 */
export function place(element, part, area) {
  const [across, down] = [(/** @type {number} */ x) => `${(100 * x) / area.width}%`, (/** @type {number} */ y) => `${(100 * y) / area.height}%`];
  Object.assign(element.style, { left: across(part.x - area.x), top: down(part.y - area.y), width: across(part.width), height: down(part.height) });
}

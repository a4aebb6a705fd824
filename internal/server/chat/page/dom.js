// Text only ever enters the page as text nodes, by way of these.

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

/**
 * Makes a link of a web address, and leaves the label of anything else as text.
 * @param {string} address
 * @param {string} label
 */
export const link = (address, label) =>
  /^https?:\/\//i.test(address) ? make("a", { href: address, title: address, target: "_blank", rel: "noopener noreferrer" }, label) : label;

/**
 * @param {string} id
 * @returns {any}
 */
export const byID = (id) => document.getElementById(id);

/**
 * Replaces a select's options, and keeps its choice if that is still there.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 */
export function offer(select, options, chosen = select.value) {
  select.replaceChildren(...options.map(([value, label]) => make("option", { value, selected: value === chosen }, label)));
}

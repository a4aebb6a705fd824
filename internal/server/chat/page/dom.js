// Small helpers for the page's elements.

import { make } from "./make.js";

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

/** @type {(id: string, words: string) => void} Leaves what is there alone, since a screen reader would say it again. */
export const say = (id, words) => void (byID(id).textContent === words || (byID(id).textContent = words));

/**
 * Replaces a select's options, and keeps its choice if that is still there.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 */
export function offer(select, options, chosen = select.value) {
  select.replaceChildren(...options.map(([value, label]) => make("option", { value, selected: value === chosen }, label)));
}

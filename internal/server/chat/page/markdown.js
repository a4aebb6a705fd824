// Draws markdown as elements. HTML in it stays text, and a picture becomes a link.

import { link, make } from "./dom.js";

const INLINE = /`([^`\n]+)`|\*\*([^*\n]+)\*\*|\*([^*\s][^*\n]*)\*|!?\[([^[\]\n]+)\]\(([^()\s]+)\)|(https?:\/\/[^\s<>]*[^\s<>.,;:!?)"'])|\\([\\`*[\]|])/g;
const ITEM = /^(\s*)(?:[-*+]|(\d+)[.)]) +/;
const FENCE = /^\s*```/;
const HEADING = /^(#{1,6}) +/;
const DEEPEST = 6;

/** @param {string} text */
function inline(text) {
  /** @type {(Node | string)[]} */
  const nodes = [];
  let end = 0;
  for (const { 0: whole, 1: code, 2: bold, 3: italic, 4: label, 5: target, 6: address, 7: escaped, index } of text.matchAll(INLINE)) {
    const styled = code ? make("code", {}, code) : bold ? make("strong", {}, ...inline(bold)) : italic && make("em", {}, ...inline(italic));
    nodes.push(text.slice(end, index), styled || escaped || link(target ?? address, label ?? address));
    end = index + whole.length;
  }
  return [...nodes, text.slice(end)];
}

/** @param {string[]} rows */
function table(rows) {
  const cellsOf = (/** @type {string} */ row) => row.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  const drawn = rows.filter((row) => !/^[\s|:-]+$/.test(row)).map((row, i) => cellsOf(row).map((cell) => make(i === 0 ? "th" : "td", {}, ...inline(cell.trim()))));
  return make("table", {}, ...drawn.map((cells) => make("tr", {}, ...cells)));
}

/**
 * @param {string[]} lines
 * @param {number} depth
 */
function list(lines, depth) {
  const [, indent, number] = ITEM.exec(lines[0]) ?? [];
  const drawn = number ? make("ol", { start: Number(number) }) : make("ul");
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    while (end < lines.length && (ITEM.exec(lines[end])?.[1].length ?? Infinity) > indent.length) end++;
    drawn.append(make("li", {}, ...inline(lines[start].replace(ITEM, "")), ...blocks(lines.slice(start + 1, end), depth + 1)));
  }
  return drawn;
}

/**
 * @param {string[]} lines
 * @param {number} depth
 * @returns {Node[]}
 */
function blocks(lines, depth) {
  const drawn = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at];
    /** Takes this line and those after it that belong with it. */
    const take = (/** @type {(line: string) => unknown} */ belongs) => {
      const start = at++;
      while (at < lines.length && belongs(lines[at])) at++;
      return lines.slice(start, at);
    };
    const heading = HEADING.exec(line);
    if (!line.trim()) {
      at++;
    } else if (FENCE.test(line)) {
      drawn.push(make("pre", {}, take((next) => !FENCE.test(next)).slice(1).join("\n")));
      at++;
    } else if (heading) {
      drawn.push(make(heading[1].length < 3 ? "h3" : "h4", {}, ...inline(lines[at++].slice(heading[0].length))));
    } else if (line.startsWith("|")) {
      drawn.push(table(take((next) => next.startsWith("|"))));
    } else if (line.startsWith(">") && depth < DEEPEST) {
      drawn.push(make("blockquote", {}, ...blocks(take((next) => next.startsWith(">")).map((quoted) => quoted.replace(/^> ?/, "")), depth + 1)));
    } else if (ITEM.test(line) && depth < DEEPEST) {
      drawn.push(list(take((next) => ITEM.test(next) || /^\s+\S/.test(next)), depth));
    } else {
      drawn.push(make("p", {}, ...inline(take((next) => next.trim() && !/^[|>]/.test(next) && ![ITEM, FENCE, HEADING].some((start) => start.test(next))).join("\n"))));
    }
  }
  return drawn;
}

/** @param {string} markdown */
export const draw = (markdown) => blocks(markdown.split(/\r?\n/), 0);

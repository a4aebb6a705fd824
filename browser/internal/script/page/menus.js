// Reads a page's menus without opening them.

/* exported readMenus */

/**
 * @typedef {object} MenuEntry
 * @property {Element} node
 * @property {string} label
 * @property {MenuEntry[]} children
 */

/** @returns {MenuEntry[]} */
function readMenus() {
  const MOST_ENTRIES = 400;
  const LONGEST_LABEL = 80;
  const NAVIGATION = "nav, aside, header, [role=navigation], [role=menubar], [role=menu], [role=tree], [class*=sidebar i]";
  const LISTS = "ul, ol, [role=menu], [role=group]";
  const ITEMS = `a, button, summary, [role^=menuitem], [role=treeitem], [role=link], [role=button], [onclick],
    [class*=navitem i]:not([class*=items i]), [class*=nav-item i]:not([class*=items i]), [class*=menuitem i]:not([class*=items i])`;

  /** @type {Map<Element, Element>} What each toggle opens. */
  const panels = new Map();
  /** @type {Map<Element, Element>} */
  const toggles = new Map();
  /**
   * @param {Element | null | undefined} toggle
   * @param {Element | null | undefined} panel
   */
  function pair(toggle, panel) {
    if (!toggle || !panel || panels.has(toggle) || toggles.has(panel) || !panel.querySelector(ITEMS)) return;
    panels.set(toggle, panel);
    toggles.set(panel, toggle);
  }

  const DECLARED = "[aria-expanded]:not([role=combobox], input), [aria-haspopup=menu], [aria-haspopup=true]";
  const DRAWN = `:is(${NAVIGATION}) [class*=toggle i], [class*=sidebartoggle i]`;
  /** @param {Element} toggle */
  function panelAfter(toggle) {
    const next = toggle.nextElementSibling ?? toggle.parentElement?.nextElementSibling;
    const first = next?.matches(`${DECLARED}, ${DRAWN}`) ? next : next?.querySelector(`${DECLARED}, ${DRAWN}`);
    // What follows a closed toggle may be the next one, with nothing drawn between them.
    const isPeer = first && (first === next || (!toggle.nextElementSibling && next?.localName === toggle.parentElement?.localName));
    // What a closed toggle opens is not in view.
    const isOpen = next?.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && next.getBoundingClientRect().height > 2;
    return isPeer || (isOpen && toggle.ariaExpanded === "false") ? null : next;
  }
  for (const toggle of document.querySelectorAll(DECLARED)) {
    if (toggle.closest("tr, [role=row]")) continue; // A row's details are no menu.
    const named = toggle.getAttribute("aria-controls")?.split(/\s+/)[0];
    pair(toggle, named ? document.getElementById(named) : (toggle.querySelector(LISTS) ?? panelAfter(toggle)));
  }
  for (const summary of document.querySelectorAll("details > summary")) pair(summary, summary.parentElement);
  for (const list of document.querySelectorAll(`:is(${NAVIGATION}) li > :is(${LISTS}, div)`)) {
    if (list.previousElementSibling || list.matches(LISTS)) pair(list.previousElementSibling ? list.parentElement?.firstElementChild : list.parentElement, list);
  }
  for (const toggle of document.querySelectorAll(DRAWN)) {
    if (!toggle.parentElement?.closest(DRAWN) && !toggle.querySelector(DECLARED)) pair(toggle, panelAfter(toggle));
  }

  /** @param {Element} node */
  function labelOf(node) {
    const panel = panels.get(node);
    const own = Array.from(node.childNodes, (child) => (child === panel ? "" : child.textContent)).join(" ");
    // Arrows and icons are no part of a name.
    const words = own.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N})]+$/gu, "");
    return (words || node.getAttribute("aria-label") || node.getAttribute("title") || "").replace(/\s+/g, " ").trim();
  }

  /** @type {Set<Element>} */
  const listed = new Set();
  /**
   * @param {Element} node
   * @returns {MenuEntry[]}
   */
  function entryOf(node) {
    const label = labelOf(node);
    if (listed.has(node) || listed.size >= MOST_ENTRIES || !label || label.length > LONGEST_LABEL) return [];
    listed.add(node);
    const panel = panels.get(node);
    return [{ node, label, children: panel ? entriesIn(panel) : [] }];
  }

  /**
   * @param {Element} holder
   * @returns {MenuEntry[]}
   */
  const entriesIn = (holder) =>
    Array.from(holder.children).flatMap((child) => {
      const toggle = toggles.get(child);
      if (toggle && !child.contains(toggle)) return [];
      const isEntry = panels.has(child) || (child.matches(ITEMS) && !child.querySelector("a, button"));
      return isEntry ? entryOf(child) : entriesIn(child);
    });

  const isNested = (/** @type {Element} */ toggle) => [...toggles].some(([panel, owner]) => owner !== toggle && panel.contains(toggle));
  const inOrder = [...panels.keys()].slice(0, MOST_ENTRIES).sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  // The entries of an unnamed toggle, such as a hamburger's, may still have menus of their own.
  return [...inOrder.filter((toggle) => !isNested(toggle)), ...inOrder].flatMap(entryOf).filter((entry) => entry.children.length > 0);
}

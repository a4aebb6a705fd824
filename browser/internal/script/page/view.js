// Gives the elements of a live tab their keys, without writing to the page.

/* exported createView */

/**
 * @param {ReturnType<typeof createCapture>} capture
 * @param {ReturnType<typeof watchHistory>} history
 * @param {ReturnType<typeof watchTicks>} ticks
 */
function createView(capture, history, ticks) {
  const MOST_MATCHES = 20;
  const DIALOGS = "dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog]";

  const roles = createRoles(history);
  const hoverRules = createHoverRules();
  // Keys differ from those of every other document, so none survives a navigation.
  const prefix = crypto.getRandomValues(new Uint32Array(2)).reduce((joined, part) => joined + part.toString(36), "");
  /** @type {WeakMap<Element, {key: string, kind: Kind, record: Element | null, generation: number}>} */
  const identities = new WeakMap();
  /** @type {Map<string, WeakRef<Element>>} */
  const elements = new Map();
  const collected = new FinalizationRegistry((/** @type {string} */ key) => elements.delete(key));
  /** @type {WeakMap<Element, RecordState>} */
  const recordStates = new WeakMap();
  let keyCount = 0;
  /** The latest outline, with the fields whose values may change unnoticed. */
  let latest = { stamp: "", version: -1, fields: /** @type {Element[]} */ ([]), values: "" };
  for (const name of ["focusin", "focusout"]) addEventListener(name, () => (latest.stamp = ""), true);
  let outlineCount = 0;

  /** Starts a look at the document as it is now. */
  function begin() {
    const sight = createSight(capture.sight, roles);
    const records = createRecords(sight, recordStates, roles.CONTROLS, ticks.isTicking);

    /**
     * An element gets a new key when its node is reused for another record or kind of control.
     * @param {Element} node
     */
    function keyOf(node) {
      const known = identities.get(node);
      const { kind } = sight.look(node);
      const isSameRecord = !known?.record || !sight.holds(known.record, node) || records.generationOf(known.record) === known.generation;
      const isSame = known && isSameRecord && (known.kind === kind || !known.kind || !kind);
      const key = isSame ? known.key : `${prefix}.${++keyCount}`;
      if (!isSame) {
        elements.set(key, new WeakRef(node));
        collected.register(node, key);
      }
      const record = records.recordOf(node);
      identities.set(node, { key, kind, record, generation: record ? records.generationOf(record) : 0 });
      return key;
    }

    /**
     * @param {Element} node
     * @returns {Sighting}
     */
    function describe(node) {
      const { element, kind } = sight.look(node);
      const role = roles.roleOf(element, kind) || "generic";
      const stated = sight.statedName(node, role) || "";
      /** @type {Sighting} */
      const found = { key: keyOf(node), role, name: sight.nameOf(node, stated) };
      if (found.name !== stated) found.stated = stated;
      if (kind) found.kind = kind;
      if (kind || found.name) found.record = records.textAround(node);
      if (kind && records.recordOf(node)) found.inRecord = true;
      if (!sight.isShown(node)) found.hidden = true;
      return found;
    }

    return { sight, keyOf, describe };
  }

  /** @param {Element[]} fields */
  const valuesOf = (fields) =>
    fields
      .map((field) => {
        const { value, checked, indeterminate, selectedOptions } = /** @type {HTMLInputElement & HTMLSelectElement} */ (field);
        return [value, checked, indeterminate, selectedOptions?.length].join();
      })
      .join("\0");

  /**
   * @param {Document | ShadowRoot} root
   * @param {string} selector
   * @returns {Element[]}
   */
  const matchesIn = (root, selector) => [
    ...root.querySelectorAll(selector),
    ...Array.from(root.querySelectorAll("*")).flatMap((element) => (element.shadowRoot ? matchesIn(element.shadowRoot, selector) : [])),
  ];

  /** @param {string} selector */
  function isValid(selector) {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  }

  const methods = {
    /** Captures the page with the keys and states of its links and controls. */
    read() {
      const { sight, describe } = begin();
      /** @type {Sighting[]} */
      const nodes = [];
      /** @param {Element} node */
      function attributesOf(node) {
        const { element, kind } = sight.look(node);
        if (!kind && element.matches(DIALOGS) && !element.matches("html, body") && sight.isShown(node)) return " awr-dialog";
        if (!kind && !element.matches("iframe, video, audio, embed, object")) return "";
        const found = describe(node);
        nodes.push(found);
        if (!kind) return ` awr-key="${found.key}"`;
        const isCollapsed = found.hidden || element.matches("[aria-expanded=false], details:not([open]) > summary");
        const state = !found.hidden && sight.isCovered(node) ? "covered" : isCollapsed ? "collapsed" : "";
        return ` awr-key="${found.key}" awr-kind="${kind}" awr-name="${capture.escape(found.name)}"${state && ` awr-state="${state}"`}`;
      }
      /** @param {Element} node */
      function awaitsHover(node) {
        const { element, style, hidden, kind } = sight.look(node);
        return (hidden || style.visibility !== "visible") && Boolean(kind || element.querySelector(roles.CONTROLS)) && hoverRules.reveal(element, style);
      }
      const { html } = capture.page({ look: sight.look, awaitsHover, attributesOf });
      return { html, nodes };
    },

    /**
     * Lists what is shown, unless it is still what the outline with that stamp listed.
     * @param {{stamp: string, selector: string}} request
     */
    outline({ stamp, selector }) {
      if (selector && !isValid(selector)) return { invalid: true };
      const version = history.version();
      if (!selector && stamp && stamp === latest.stamp && version === latest.version && valuesOf(latest.fields) === latest.values) return { stamp };
      const { sight, describe } = begin();
      const nodes = outlineOf({ sight, roles, describe, capture, isSecret: history.isSecret, isTicking: ticks.isTicking }, selector);
      const fields = nodes.flatMap(({ kind, key }) => (kind === "input" || kind === "select" ? (elements.get(key ?? "")?.deref() ?? []) : []));
      latest = { stamp: `${prefix}.${++outlineCount}`, version, fields, values: valuesOf(fields) };
      return { stamp: latest.stamp, nodes };
    },

    /** Finds the menus, and any CAPTCHA. */
    survey() {
      const { sight, describe } = begin();
      /** @type {(entry: MenuEntry) => object} */
      const described = ({ node, label, children }) => ({ label, node: describe(node), children: children.map(described) });
      return { title: document.title, menus: readMenus().map(described), captcha: findCaptcha(sight.isShown) };
    },

    /**
     * Lists the elements that a selector matches: those that are shown, if any are.
     * @param {string} selector
     */
    match(selector) {
      if (!isValid(selector)) return { invalid: true };
      const { sight, describe } = begin();
      const all = matchesIn(document, selector);
      const shown = all.filter(sight.isShown);
      return { nodes: (shown.length > 0 ? shown : all).slice(0, MOST_MATCHES).map(describe) };
    },
  };

  /**
   * Returns the element with a key, if it is in the page and still stands for the same thing.
   * @param {string} key
   */
  function element(key) {
    const node = elements.get(key)?.deref();
    return node?.isConnected && begin().keyOf(node) === key ? node : null;
  }

  /**
   * Describes any element, naming one that is no control by its text.
   * @param {Element} node
   */
  function describe(node) {
    const look = begin();
    return { ...look.describe(node), value: look.sight.textOf(node) };
  }

  /**
   * Describes a form's controls. What they may set off is judged from this, so no name is a guess.
   * @param {Element[]} nodes
   */
  const describeAll = (nodes) => nodes.map(begin().describe).map((found) => ({ ...found, name: found.stated ?? found.name }));

  return { methods, element, describe, describeAll };
}

// Gives the elements of a live tab their keys, without writing to the page.

/* exported createView */

/**
 * @param {ReturnType<typeof createCapture>} capture
 * @param {ReturnType<typeof watchHistory>} history
 * @param {ReturnType<typeof watchTicks>} ticks
 * @param {ReturnType<typeof createClipboard>} clipboard
 */
function createView(capture, history, ticks, clipboard) {
  const MOST_MATCHES = 20;
  const MOST_RESTYLED = 3;
  const DIALOGS = "dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog]";

  const roles = createRoles(history);
  const hoverRules = createHoverRules();
  const appearance = watchAppearance(history);
  let removeLabels = () => {};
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
    const names = createNames(sight, capture.sight);
    const states = createStates(sight, history.isSecret);
    /** @type {Undrawn[]} */
    const undrawn = [];

    /**
     * Returns the rows of a grid, and notes what a grid or an editor has yet to draw.
     * @param {Element} node
     */
    function rowsOf(node) {
      const [grid, editor] = [node.hasAttribute("role") || node.hasAttribute("aria-rowcount") ? readGrid(node, sight.isShown) : null, sight.editors.of(node)];
      if (editor?.isPartial) undrawn.push({ what: "lines", shown: editor.text.split("\n").length, total: 0 });
      if (editor?.isPainted) undrawn.push({ what: "painted", shown: 0, total: 0 });
      undrawn.push(...(grid?.undrawn ?? []));
      return grid?.rows;
    }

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
      const stated = names.statedName(node, role) || "";
      /** @type {Sighting} */
      const found = { key: keyOf(node), role, name: names.nameOf(node, stated) };
      if (found.name !== stated) found.stated = stated;
      if (kind) found.kind = kind;
      if (kind || found.name) found.record = records.textAround(node);
      if (kind && records.recordOf(node)) found.inRecord = true;
      if (!sight.isShown(node)) found.hidden = true;
      return found;
    }

    /** @type {(selector: string, keysText: boolean) => Sighting[]} */
    const outline = (selector, keysText) =>
      outlineOf({ sight, roles, states, describe, keyOf, rowsOf, capture, isSecret: history.isSecret, isTicking: ticks.isTicking }, selector, keysText);

    return { sight, states, keyOf, describe, rowsOf, undrawn, outline };
  }

  /**
   * Starts or ends the watch for those effects of an action that no outline shows.
   * @param {{phase: string}} request
   */
  function effectsOf({ phase }) {
    if (phase === "before") {
      appearance.begin();
      clipboard.begin();
    }
    if (phase !== "after") return {};
    const restyled = appearance.end().slice(0, MOST_RESTYLED);
    return { copied: clipboard.end(), restyled: restyled.map(({ element, how }) => ({ node: element.matches("html, body") ? { role: "page", name: "" } : describe(element), how })) };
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
      const { sight, states, describe, rowsOf, undrawn } = begin();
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
        const reach = !found.hidden && sight.isCovered(node) ? ["covered"] : isCollapsed && (found.hidden || found.role !== "combobox") ? ["collapsed"] : [];
        const marks = {
          key: found.key,
          kind,
          name: found.name,
          state: [...(kind === "input" && found.role === "combobox" ? ["combobox"] : []), ...states.impliedStates(node), ...reach].join(", ") || undefined,
          value: kind === "select" && element.localName !== "select" ? states.valueOf(node) : undefined,
          code: sight.editors.of(node)?.text,
        };
        return Object.entries(marks).map(([name, value]) => (value === undefined ? "" : ` awr-${name}="${capture.escape(value)}"`)).join("");
      }
      /** @param {Element} node */
      function awaitsHover(node) {
        const { element, style, hidden, kind } = sight.look(node);
        return (hidden || style.visibility !== "visible") && Boolean(kind || element.querySelector(roles.CONTROLS)) && hoverRules.reveal(element, style);
      }
      const { html } = capture.page({ look: sight.look, awaitsHover, attributesOf, rowsOf });
      return { html, nodes, undrawn };
    },

    /**
     * Lists what is shown, unless it is still what the outline with that stamp listed.
     * @param {{stamp: string, selector: string, phase: string}} request
     */
    outline(request) {
      const { stamp, selector } = request;
      if (selector && !isValid(selector)) return { invalid: true };
      const effects = effectsOf(request);
      const version = history.version();
      if (!selector && stamp && stamp === latest.stamp && version === latest.version && valuesOf(latest.fields) === latest.values) return { stamp, effects };
      const { sight, outline, undrawn } = begin();
      const nodes = outline(selector, false);
      const fields = nodes.flatMap(({ kind, key }) => (kind === "input" || kind === "select" ? (elements.get(key ?? "")?.deref() ?? []) : []));
      latest = { stamp: `${prefix}.${++outlineCount}`, version, fields, values: valuesOf(fields) };
      return { stamp: latest.stamp, nodes, undrawn, messages: findMessages(sight), effects };
    },

    /** Lists what is shown, with a key for each text too. */
    texts: () => ({ nodes: begin().outline("", true) }),

    /** Tells of a document that has just been loaded. */
    arrival: () => ({ title: document.title, messages: findMessages(begin().sight) }),

    /**
     * Describes the control at a point of the window, or else the element there.
     * @param {{x: number, y: number}} point
     */
    at({ x, y }) {
      const { sight, describe } = begin();
      let hit = document.elementFromPoint(x, y);
      for (let inner; hit && (inner = capture.sight.shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
      return { nodes: hit ? [describe(sight.look(hit).control ?? hit)] : [] };
    },

    /**
     * Draws IDs over the elements with these keys, in place of any that are drawn.
     * @param {Record<string, string>} ids
     */
    label(ids) {
      removeLabels();
      const { sight } = begin();
      const labels = Object.entries(ids).flatMap(([key, id]) => {
        const node = elements.get(key)?.deref();
        return node && !sight.isCovered(node) && !sight.isClipped(node) ? [{ id, box: (sight.editors.of(node)?.frame ?? node).getBoundingClientRect() }] : [];
      });
      removeLabels = labels.length > 0 ? drawLabels(labels) : () => {};
      return {};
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

  return { methods, element, describe, describeAll, sight: () => begin().sight };
}

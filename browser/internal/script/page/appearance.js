// Notices changes that are only in how a page looks: a class, a style, an icon, a drawing.

/* exported watchAppearance */

/** @param {ReturnType<typeof watchHistory>} history */
function watchAppearance(history) {
  const MOST_WATCHED = 200;
  const MOST_CANVASES = 8;
  const THUMBNAIL_PX = 96;
  // What has changed this often, and goes on, is an animation of the page's own.
  const RESTLESS = 8;
  // Any click brings these about.
  const PASSING = /hover|focus|ripple|wave|touch|pristine|dirty|mouse|keyboard|animat|transition/i;
  const UNSEEN = /^(id|for|name|value|title|role|tabindex|aria-.*|.*(hover|focus|input|modality).*)$/;

  const now = performance.now.bind(performance);
  /** @type {Map<Element, {before: Map<string, string | null>, count: number, at: number}> | null} */
  let touched = null;
  /** @type {Map<HTMLCanvasElement, string>} */
  let drawings = new Map();
  let awaitsPress = false;
  let [title, selection] = ["", ""];

  /** @type {(element: Element, aspect: string, before: string | null) => void} */
  function note(element, aspect, before) {
    if (!touched || (touched.size >= MOST_WATCHED && !touched.has(element))) return;
    const known = touched.get(element) ?? { before: new Map(), count: 0, at: 0 };
    if (!known.before.has(aspect)) known.before.set(aspect, before);
    touched.set(element, { ...known, count: known.count + 1, at: now() });
  }

  const PICTURE = "svg, svg *, img, i, canvas, video";
  history.listeners.add((records) => {
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of touched ? records : []) {
      if (!(target instanceof Element)) continue;
      if (attributeName && !UNSEEN.test(attributeName)) note(target, attributeName, oldValue);
      const [came, went] = [addedNodes, removedNodes].map((nodes) => Array.from(nodes, (node) => (node instanceof Element && node.matches(PICTURE) ? node.outerHTML : "")).join(""));
      if (came !== went) note(target, "#picture", "");
      const isEdited = target instanceof HTMLElement && target.isContentEditable;
      if (isEdited && [...addedNodes, ...removedNodes].some((node) => node instanceof Element)) note(target, "#format", "");
    }
  });
  for (const type of ["scroll", "play", "pause"]) addEventListener(type, ({ target }) => target instanceof Element && note(target, `#${type}`, ""), true);
  // What the pointer did on its way is no effect of the press.
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (awaitsPress && start(), (awaitsPress = false)), true);

  /** @param {HTMLCanvasElement} canvas */
  function thumbnailOf(canvas) {
    try {
      const pen = new OffscreenCanvas(THUMBNAIL_PX, THUMBNAIL_PX).getContext("2d", { willReadFrequently: true });
      pen?.drawImage(canvas, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
      return String(pen?.getImageData(0, 0, THUMBNAIL_PX, THUMBNAIL_PX).data.reduce((hash, byte) => (hash * 31 + byte) | 0, 0));
    } catch {
      return ""; // It is empty, or shows a picture from another origin.
    }
  }

  function start() {
    history.version();
    [touched, title, selection] = [new Map(), document.title, String(getSelection())];
    const canvases = Array.from(document.querySelectorAll("canvas")).filter((canvas) => canvas.checkVisibility());
    drawings = new Map(canvases.slice(0, MOST_CANVASES).map((canvas) => [canvas, thumbnailOf(canvas)]));
  }

  /** @type {(element: Element, aspect: string, before: string | null) => string} */
  function differenceIn(element, aspect, before) {
    if (aspect.startsWith("#")) return { "#format": "was formatted", "#scroll": "scrolled", "#play": "plays", "#pause": "paused" }[aspect] ?? "shows another picture";
    const after = element.getAttribute(aspect);
    if (aspect !== "class") return (before ?? "") === (after ?? "") || PASSING.test(element.getAttribute("class") ?? "") ? "" : "looks different";
    const [was, is] = [before, after].map((classes) => (classes ?? "").split(/\s+/).filter((name) => name && !PASSING.test(name)));
    const [gained, lost] = [is.find((name) => !was.includes(name)), was.find((name) => !is.includes(name))];
    return gained ? `gained the class ${gained}` : lost ? `lost the class ${lost}` : "";
  }

  return {
    begin() {
      start();
      awaitsPress = true;
    },

    /** Returns what looks different since begin, and how. */
    end() {
      history.version();
      const restyled = Array.from(touched ?? [])
        .filter(([element, { count, at }]) => element.checkVisibility() && !(count > RESTLESS && now() - at < 50))
        .map(([element, { before }]) => ({ element, how: Array.from(before, ([aspect, was]) => differenceIn(element, aspect, was)).find(Boolean) ?? "" }));
      const redrawn = Array.from(drawings).filter(([canvas, was]) => canvas.isConnected && thumbnailOf(canvas) !== was);
      const [root, selected] = [document.documentElement, String(getSelection())];
      if (touched && document.title !== title) restyled.push({ element: root, how: `has the title "${document.title}"` });
      if (touched && selected.trim() && selected !== selection) restyled.push({ element: document.activeElement ?? root, how: "has text selected" });
      [touched, drawings, awaitsPress] = [null, new Map(), false];
      return [...redrawn.map(([element]) => ({ element, how: "was redrawn" })), ...restyled.filter(({ how }) => how)];
    },
  };
}

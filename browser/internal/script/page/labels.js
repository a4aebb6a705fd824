// Draws the IDs of a page's controls over it, for the time of a screenshot.

/* exported drawLabels */

/**
 * Returns what takes them away again.
 * @param {{id: string, box: DOMRect}[]} labels
 */
function drawLabels(labels) {
  const layer = Object.assign(document.createElement("div"), { popover: "manual" });
  layer.style.cssText = "all:initial;position:absolute;left:0;top:0;pointer-events:none";
  for (const { id, box } of labels) {
    const [frame, tag] = [document.createElement("div"), Object.assign(document.createElement("div"), { textContent: id })];
    frame.style.cssText = `all:initial;position:absolute;outline:1px solid #d00;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.width}px;height:${box.height}px`;
    tag.style.cssText = `all:initial;position:absolute;left:0;top:${box.top + scrollY < 12 ? 0 : -11}px;padding:0 2px;font:bold 11px/12px sans-serif;color:#fff;background:#d00`;
    frame.append(tag);
    layer.append(frame);
  }
  document.documentElement.append(layer);
  layer.showPopover(); // The top layer is above modal dialogs too.
  return () => layer.remove();
}

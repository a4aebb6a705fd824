// Puts text into editors through the clipboard's events, which they take as it is: with no
// indentation or closing brackets of their own.

/* exported editorOf, paste, copyAll, pressClipboardKey, paintedSize */

/**
 * @param {Element} control
 * @returns {{frame: Element, text: string, isPainted: boolean} | undefined}
 */
const editorOf = (control) => (control.matches("textarea, [contenteditable], [role=textbox]") ? pageScript()?.sight().editors.of(control) : undefined);

/**
 * Returns the size of a terminal that is drawn on a canvas, if the pointer selects its text. In a
 * program that uses the mouse, a drag would do something else.
 * @param {Element} element
 */
function paintedSize(element) {
  const editor = editorOf(controlOf(element));
  if (!editor?.isPainted || getComputedStyle(editor.frame).cursor !== "text") return null;
  const { left, top, right, bottom, width, height } = editor.frame.getBoundingClientRect();
  return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight ? { x: width, y: height } : null;
}

/**
 * Reports whether the element with the focus took the text.
 * @type {(_: Element, text: string) => boolean}
 */
const paste = (_, text) => pageScript().clipboard.send("paste", text) !== null;

/**
 * Returns the selected text as the editor with the focus gives it, or null if that gives none.
 * @returns {string | null}
 */
const copyAll = () => pageScript().clipboard.send("copy");

/** @type {(_: Element, request: object) => void} */
const pressClipboardKey = (_, request) => pageScript().clipboard.press(request);

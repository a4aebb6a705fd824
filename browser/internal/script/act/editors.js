// Puts text into editors through the clipboard's events, which they take as it is: with no
// indentation or closing brackets of their own.

/* exported editorOf, paste, copyAll */

/**
 * @param {Element} control
 * @returns {{frame: Element, text: string, isPartial: boolean} | undefined}
 */
const editorOf = (control) => (control.matches("textarea, [contenteditable], [role=textbox]") ? pageScript()?.sight().editors.of(control) : undefined);

/**
 * Reports whether the element with the focus took the text.
 * @type {(_: Element, text: string) => boolean}
 */
const paste = (_, text) => pageScript().sendClipboardEvent("paste", text) !== null;

/**
 * Returns the selected text as the editor with the focus gives it, or null if that gives none.
 * @returns {string | null}
 */
const copyAll = () => pageScript().sendClipboardEvent("copy");

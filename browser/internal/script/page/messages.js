// Finds what a page tells its visitor: alerts, errors and status messages.

/* exported findMessages */

/**
 * @param {ReturnType<typeof createSight>} sight
 * @returns {string[]} The texts, errors first.
 */
function findMessages({ isShown, textOf }) {
  const LONGEST = 2000;
  // A name alone is weak evidence, and may be that of a whole pane.
  const LONGEST_NAMED = 600;
  const MOST = 10;
  const DECLARED = "[role=alert], [role=status], [aria-live=assertive], [aria-live=polite]";
  const NAMES = ["error", "flash", "toast", "snackbar", "alert", "success", "message", "invalid-feedback", "notification"];
  const NAMED = /(?:^|[\s_-])(?:errors?(?:list|note|-?message|-?msg|-text)?|flash|toast|snackbar|success|messagelist|invalid-feedback|alert-(?:danger|warning)|(?:message|notification)-notice)(?:\s|$)/i;
  const NEVER = "[class*=has-error], [class*=has-success], html, body, main, form, a, button, input, select, textarea, label, tr, td, :is(pre, code, button, a, [contenteditable], [role=grid]) *";

  /** @type {Element[]} */
  const found = [];
  const isError = (/** @type {Element} */ element) => element.matches("[role=alert], [aria-live=assertive], [class*=error i], [class*=danger i], [class*=invalid i]");
  /** @param {Element} element */
  function isMessage(element) {
    const length = element.textContent?.trim().length ?? 0;
    const isDeclared = element.matches("[role=alert], [role=status]");
    if (length === 0 || length > (isDeclared ? 4 * LONGEST : LONGEST_NAMED) || (!isDeclared && !element.ariaLive && !NAMED.test(element.getAttribute("class") ?? ""))) return false;
    const holdsMore = element.querySelector("input:not([type=hidden]), select, textarea, label, table, [contenteditable]");
    return !element.matches(NEVER) && (isDeclared || !holdsMore) && !found.at(-1)?.contains(element) && isShown(element) && element.getBoundingClientRect().width > 2;
  }
  for (const element of document.querySelectorAll([DECLARED, ...NAMES.map((name) => `[class*=${name} i]`)].join())) {
    if (found.length < 5 * MOST && isMessage(element)) found.push(element);
  }
  const texts = found.toSorted((a, b) => Number(isError(b)) - Number(isError(a))).map((element) => textOf(element, "button, [role=button]"));
  return [...new Set(texts)].filter((text) => /\p{L}/u.test(text)).slice(0, MOST);
}

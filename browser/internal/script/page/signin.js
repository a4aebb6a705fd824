// Tells what a document shows of signing in, and what its visitor does about it.

/* exported signInState, watchSignIn */

/**
 * Returns the elements that match a selector, in shadow roots too.
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function matchDeeply(root, selector) {
  return Array.from(root.querySelectorAll("*")).flatMap((element) => [
    ...(element instanceof HTMLElement && element.matches(selector) ? [element] : []),
    ...(element.shadowRoot ? matchDeeply(element.shadowRoot, selector) : []),
  ]);
}

/** Describes the document as a Sight of package logins. */
function signInState() {
  const alerts = "[role=alert], [aria-live=assertive], [class*=error i], [id*=error i]";
  const isSeen = (/** @type {HTMLElement} */ element) => element.checkVisibility({ visibilityProperty: true }) && element.offsetWidth > 1;
  const found = matchDeeply(document, `input, a, button, h1, h2, main, ${alerts}`);
  const textOf = (/** @type {string} */ selector) => found.find((e) => e.matches(selector) && isSeen(e) && e.innerText.trim())?.innerText.trim();
  let prose = textOf("main") ?? document.body?.innerText ?? "";
  for (const margin of Array.from(document.querySelectorAll("nav, footer")).slice(0, 20)) {
    prose = prose.replace(/** @type {HTMLElement} */ (margin).innerText, "");
  }
  return {
    url: location.href,
    loading: document.readyState === "loading",
    heading: (textOf("h1") ?? textOf("h2") ?? document.title).slice(0, 200),
    text: prose.replace(/\s+/g, " ").trim().slice(0, 2000),
    alert: (textOf(alerts) ?? "").slice(0, 500),
    captcha: matchDeeply(document, "[class*=captcha i], [id*=captcha i], [src*=captcha i], .cf-turnstile").some((e) => isSeen(e) && !e.closest(".grecaptcha-badge")),
    inputs: found
      .filter((element) => element instanceof HTMLInputElement)
      .filter((input) => /^(text|email|tel|number|password)$/.test(input.type) && isSeen(input))
      .map((input) => ({ type: input.type, names: [input.name, input.id, input.autocomplete, input.labels?.[0]?.innerText, input.placeholder].join(" ") })),
    controls: found
      .filter((element) => element.matches("a, button, input[type=submit]"))
      .slice(0, 1000)
      .map((control) => ({
        text: (control.textContent?.trim() || control.getAttribute("value") || "").slice(0, 40),
        url: (control.getAttribute("href") ?? "").slice(0, 200),
        hidden: !isSeen(control),
      })),
  };
}

/**
 * Reports the steps of a sign-in as they happen, since a document may be gone before it is asked.
 * @param {(json: string) => void} send
 */
function watchSignIn(send) {
  const { stringify } = JSON;
  const report = (/** @type {string} */ kind, more = {}) => send(stringify({ kind, url: location.href, ...more }));
  let typed = false;
  const submit = () => typed && report("sent");
  const on = (/** @type {string} */ type, /** @type {(event: any) => unknown} */ listener) => addEventListener(type, listener, true);
  on("input", (event) => {
    const { type, name, autocomplete, value, maxLength } = event.composedPath()[0];
    const isCode = /one-time-code|otp|2fa|mfa|code/i.test(`${name} ${autocomplete}`) && signInState().inputs.length <= 8;
    typed ||= type === "password" || isCode;
    if (isCode && (value?.length >= 6 || value?.length === maxLength)) submit(); // Such forms often submit themselves.
  });
  on("submit", submit);
  on("keydown", (event) => event.key === "Enter" && submit());
  on("click", (event) => {
    const link = event.composedPath().find((/** @type {unknown} */ node) => node instanceof HTMLAnchorElement);
    if (link && !/^(#?$|javascript:)/i.test(link.getAttribute("href") ?? "")) report("left");
    else if (!event.composedPath()[0].matches?.("input:not([type=submit], [type=button], [type=image]), label")) submit();
  });
  if (window !== top) return;
  Reflect.get(window, "navigation")?.addEventListener("navigate", () => report("led"));
  on("DOMContentLoaded", () => report("shown", { ...signInState(), referred: document.referrer !== "" }));
}

// Notices a check that only a person may pass.

/* exported findCaptcha */

/** @param {(node: Element) => boolean} isShown */
function findCaptcha(isShown) {
  // Other fields and boxes with the word are about CAPTCHAs, as on a page of settings.
  const ANSWER_NAMES = "[name=captcha i], [name*=captcha i]:is([name*=answer i], [name*=code i], [name*=response i])";
  const WIDGETS = `iframe[src*=captcha i], iframe[title*=captcha i], iframe[src*="challenges.cloudflare.com"], img[src*=captcha i],
    img[alt*=captcha i], .g-recaptcha, .h-captcha, .cf-turnstile, :is(canvas, svg, img)[id*=captcha i],
    :is([id*=captcha i], [class~=captcha i]) canvas, #px-captcha, input:is(${ANSWER_NAMES})`;
  // A badge stands for a check that runs by itself.
  const UNASKED = ".grecaptcha-badge, .grecaptcha-badge *, [src*='size=invisible'], [data-size=invisible], button, a, h1, h2, h3, h4, p, section";
  const answers = document.querySelectorAll(":is(input, textarea):is([name$='captcha-response'], [name$='turnstile-response'], [name*=captcha i]:not([type=hidden]))");
  const isAnswered = Array.from(/** @type {NodeListOf<HTMLInputElement>} */ (answers)).some((field) => (field.type === "checkbox" ? field.checked : field.value));
  const asks = Array.from(document.querySelectorAll(WIDGETS)).some((node) => !node.matches(UNASKED) && isShown(node) && node.getBoundingClientRect().height > 10);
  return asks && !isAnswered ? "CAPTCHA" : "";
}

// Tells whether a document asks its visitor to sign in.

/* exported signInState */

/**
 * Returns the inputs that a visitor can see, in shadow roots too.
 * @param {Document | ShadowRoot} root
 * @returns {HTMLInputElement[]}
 */
function shownInputs(root) {
  return Array.from(root.querySelectorAll("*")).flatMap((element) => {
    if (element.shadowRoot) return shownInputs(element.shadowRoot);
    const isShown = element instanceof HTMLInputElement && element.checkVisibility({ visibilityProperty: true }) && element.offsetWidth > 1;
    return isShown ? [element] : [];
  });
}

function signInState() {
  const inputs = shownInputs(document).filter((input) => /^(text|email|tel|number|password)$/.test(input.type));
  const passwords = inputs.filter((input) => input.type === "password");
  const asksCode = inputs.some((input) => input.autocomplete === "one-time-code" || /^(t?otp|2fa|mfa)/i.test(input.name));
  // Two password fields, or many other fields, are for signing up or for settings.
  const asksPassword = passwords.length === 1 && passwords[0].autocomplete !== "new-password" && inputs.length <= 4;
  return { asks: asksPassword || asksCode, loading: document.readyState === "loading" };
}

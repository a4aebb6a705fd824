// Shows a live page with what a browser has around it, and sends the person's input back in order.

import { ask } from "./dialog.js";
import { passKeys, passPointer } from "./input.js";
import { make, place } from "./make.js";

/** @typedef {{kind: string} & Record<string, unknown>} Input */

/** Below this width a page is laid out anew for the person, or else scrolls. */
const NARROW = 700;

/** @type {(label: string, sign: string, onclick: () => void) => HTMLButtonElement} */
const tool = (label, sign, onclick) => make("button", { type: "button", className: "quiet", ariaLabel: label, title: label, onclick }, sign);

export class Screen {
  /** @type {any} */
  scene = {};
  /** @type {Input[]} */
  queue = [];
  isSending = false;
  /** @type {(() => void) | null} Closes the dialog that is shown. */
  closeDialog = null;

  picture = make("img", { id: "screen", alt: "The live page", draggable: false });
  keys = make("textarea", { className: "keys", ariaLabel: "Keys for the live page. Shift+Escape leaves.", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  mark = make("div", { className: "mark", hidden: true });
  frame = make("div", { className: "frame", hidden: true }, this.picture, this.mark, this.keys);
  veil = make("p", { className: "veil" });
  stage = make("div", { className: "stage", tabIndex: 0, role: "group", ariaLabel: "Live page" }, this.frame, this.veil);
  address = make("input", { id: "address", className: "address grow", ariaLabel: "Address", readOnly: true, autocomplete: "off", spellcheck: false });
  tools = [["Back", "←"], ["Forward", "→"], ["Reload", "↻"]].map(([label, sign]) => tool(label, sign, () => this.send({ kind: label.toLowerCase() })));
  zoom = make("button", { type: "button", className: "quiet", hidden: true }, "Fit");
  tabs = make("nav", { className: "row tabs", ariaLabel: "Tabs", hidden: true });

  /**
   * @param {HTMLElement} root
   * @param {(inputs: Input[]) => Promise<unknown>} post
   * @param {HTMLElement} exit Gets the focus at Shift+Escape.
   */
  constructor(root, post, exit) {
    this.post = post;
    root.classList.add("screen");
    root.append(make("div", { className: "row" }, ...this.tools, this.address, this.zoom), this.tabs, this.stage);
    passPointer(this);
    passKeys(this, exit);
    this.address.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || !this.scene.isYours) return;
      const isWeb = /^(?:https?:\/\/)?[^\s/:]+(?::\d+)?(?:[/?#]|$)|^https?:\/\/\S/i.test(this.address.value.trim());
      this.address.setCustomValidity(isWeb ? "" : "Type a web address, such as https://example.com.");
      if (!this.address.reportValidity()) return;
      this.send({ kind: "go", text: this.address.value });
      this.keys.focus({ preventScroll: true });
    });
    this.address.addEventListener("input", () => this.address.setCustomValidity(""));
    this.zoom.addEventListener("click", () => (this.zoom.textContent = root.classList.toggle("is-whole") ? "Zoom" : "Fit"));
    new ResizeObserver(() => this.sendSize()).observe(this.stage);
  }

  /** @param {Input} input */
  async send(input) {
    if (["move", "size"].includes(input.kind) && this.queue.at(-1)?.kind === input.kind) this.queue.pop();
    this.queue.push(input);
    if (this.isSending) return;
    for (this.isSending = true; this.queue.length > 0; ) await this.post(this.queue.splice(0)).catch(() => {}); // The stream tells of a lost link.
    this.isSending = false;
  }

  sendSize() {
    const { offsetWidth, offsetHeight } = this.stage;
    if (this.scene.isYours && offsetWidth > 0) this.send(innerWidth < NARROW ? { kind: "size", x: offsetWidth, y: offsetHeight } : { kind: "size" });
  }

  /** @param {any} scene */
  show(scene) {
    const before = this.scene;
    const differs = (/** @type {string} */ key) => JSON.stringify(scene[key]) !== JSON.stringify(before[key]);
    this.scene = scene;
    if (scene.picture && scene.picture !== before.picture) this.picture.src = `data:image/jpeg;base64,${scene.picture}`;
    this.frame.hidden = !scene.picture;
    this.frame.style.setProperty("--width", `${scene.width}px`);
    this.frame.style.setProperty("--ratio", String(scene.width / scene.height));
    Object.assign(this.veil, { hidden: Boolean(scene.picture), textContent: scene.veil ?? "Waiting for the page…" });
    this.zoom.hidden = !scene.picture || this.stage.offsetWidth >= 0.6 * scene.width;
    if (document.activeElement !== this.address || !scene.isYours) this.address.value = scene.url ?? "";
    this.address.readOnly = this.keys.hidden = !scene.isYours;
    for (const button of this.tools) button.hidden = !scene.isYours;
    if (scene.isYours && !before.isYours) {
      this.sendSize();
      if (document.activeElement === document.body) this.keys.focus({ preventScroll: true });
    }
    if (differs("mark") || !before.picture) this.showMark();
    if (differs("tabs")) this.showTabs();
    if (differs("dialog")) {
      this.closeDialog?.();
      this.closeDialog = scene.dialog ? ask(scene.dialog, this.post) : null;
    }
  }

  showMark() {
    this.mark.hidden = !this.scene.mark;
    if (this.mark.hidden) return;
    place(this.mark, this.scene.mark, { x: 0, y: 0, width: this.scene.width, height: this.scene.height });
    this.stage.scrollTo(this.mark.offsetLeft + (this.mark.offsetWidth - this.stage.clientWidth) / 2, this.mark.offsetTop - this.stage.clientHeight / 2);
  }

  showTabs() {
    /** @type {{id: string, url: string, isShown: boolean, canClose: boolean}[]} */
    const tabs = this.scene.tabs ?? [];
    this.tabs.hidden = tabs.length < 2;
    this.tabs.replaceChildren(
      ...tabs.map(({ id, url, isShown, canClose }) => {
        const name = url.replace(/^https?:\/\/|[?#].*/g, "") || "Blank";
        const show = Object.assign(tool(`Show ${name}`, name, () => this.send({ kind: "show", text: id })), { ariaCurrent: String(isShown) });
        return make("span", {}, show, canClose ? tool(`Close ${name}`, "×", () => this.send({ kind: "close", text: id })) : "");
      }),
    );
    this.tabs.querySelector('[aria-current="true"]')?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

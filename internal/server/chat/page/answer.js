// Shows one answer as its events arrive.

import { link, make } from "./dom.js";
import { draw } from "./markdown.js";
import { call } from "./server.js";

export class Answer {
  text = "";
  steps = make("div");
  words = make("div", { className: "words" });
  element = make("article", { className: "answer" }, this.steps, this.words);
  /** @type {HTMLElement | null} The action under way. */
  badge = null;
  /** The action under way, in words, and whether it may be on its way to the site. */
  action = { words: "", isOut: false };
  /** @type {Set<string>} The actions that the person allowed. */
  allowed = new Set();

  /** @param {any} event */
  show(event) {
    switch (event.type) {
      case "token":
        this.text += event.content;
        return this.words.replaceChildren(...draw(this.text));
      case "tool_start":
        this.action = { words: `${event.tool} ${event.input}`, isOut: event.maySend };
        return this.begin(event.tool, event.input);
      case "tool_end":
        this.action.isOut = false;
        return this.finish(event.output, event.ok);
      case "confirm":
        return this.ask(event.requestId, event.content);
      case "handoff":
        return this.question(event.content, event.url ? link(event.url, "Open the live page") : "Use the browser's window, and press Done there.");
      case "sources":
        return this.cite(event.sources, event.gaps);
      case "token_usage":
        return this.count(event.usage);
      case "error":
        return this.element.append(make("p", { className: "error", role: "alert" }, event.content));
    }
  }

  /** Warns of what may have reached the site, for an answer that breaks off now. */
  sentNote() {
    const steps = new Set([...this.allowed, ...(this.action.isOut ? [this.action.words] : [])]);
    return steps.size > 0 ? `This may have been sent, so check before you repeat it: ${[...steps].join("; ")}` : "";
  }

  /**
   * @param {string} tool
   * @param {string} input
   */
  begin(tool, input) {
    const state = make("span", { className: "state", role: "img", ariaLabel: "running" }, "…");
    this.badge = make("details", { className: "badge" }, make("summary", {}, state, make("strong", {}, tool), ` ${input}`));
    this.steps.append(this.badge);
  }

  /**
   * @param {string} output
   * @param {boolean} ok
   */
  finish(output, ok) {
    for (const question of this.steps.querySelectorAll(".question")) question.remove();
    if (!this.badge) return;
    this.badge.classList.add(ok ? "ok" : "refused");
    const [mark, ariaLabel] = output.includes("may have been sent") ? ["?", "may have been sent"] : ok ? ["✓", "done"] : ["✗", "not done"];
    Object.assign(this.badge.querySelector(".state") ?? {}, { textContent: mark, ariaLabel });
    this.badge.firstElementChild?.append(make("span", { className: "brief" }, output));
    this.badge.append(make("pre", {}, output));
    this.badge = null;
  }

  /**
   * @param {string} words
   * @param {(Node | string)[]} choices
   */
  question(words, ...choices) {
    this.steps.append(make("div", { className: "question", role: "group", ariaLabel: "Your turn" }, make("p", {}, words), make("div", { className: "row" }, ...choices)));
  }

  /**
   * @param {string} requestID
   * @param {string} question Its first line is the action, and the others say what would be sent.
   */
  ask(requestID, question) {
    const [action, ...details] = question.split("\n");
    this.action.isOut = false;
    /** @param {boolean} success */
    const reply = (success) => () => {
      allow.disabled = decline.disabled = true;
      if (success) this.allowed.add(this.action.words);
      call(`/api/ai-chat/command-result/${requestID}`, { success }).catch((error) => this.show({ type: "error", content: error.message }));
    };
    const allow = make("button", { className: "primary", onclick: reply(true) }, "Allow");
    const decline = make("button", { onclick: reply(false) }, "Decline");
    this.question([`Go ahead and ${action}?`, ...details].join("\n"), allow, decline);
    decline.focus(); // A key that was meant for the message must not agree.
  }

  /**
   * @param {{url: string, title: string, quotes: string[]}[]} sources
   * @param {string[]} gaps
   */
  cite(sources, gaps) {
    const entries = sources.map(({ url, title, quotes }) => make("li", {}, link(url, title || url), ...quotes.map((quote) => make("blockquote", {}, quote))));
    if (entries.length > 0) this.element.append(make("h4", {}, "Sources, with quotes that were found in them"), make("ol", { className: "sources" }, ...entries));
    if (gaps.length > 0) this.element.append(make("h4", {}, "Gaps"), make("ul", {}, ...gaps.map((gap) => make("li", {}, gap))));
  }

  /** @param {{inputTokens: number, outputTokens: number, totalTokens: number}} usage */
  count({ inputTokens, outputTokens, totalTokens }) {
    const [input, output, total] = [inputTokens, outputTokens, totalTokens].map((tokens) => tokens.toLocaleString("en"));
    this.element.append(make("p", { className: "usage" }, `Tokens: ${input} in · ${output} out · ${total} total`));
  }
}

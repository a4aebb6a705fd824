// Shows one answer as its events arrive, or as they were kept.

import { link } from "./dom.js";
import { make } from "./make.js";
import { confirmation, handOff } from "./question.js";

export class Answer {
  text = "";
  /** Why it ended early, if it did. */
  failure = "";
  isDone = false;
  steps = make("div");
  words = make("div", { className: "words" });
  footer = make("div", { className: "usage row" });
  element = make("article", { className: "answer" }, this.steps, this.words);
  /** @type {HTMLElement | null} The action under way. */
  badge = null;
  /** The action under way, in words, and whether it may be on its way to the site. */
  action = { words: "", isOut: false };
  /** @type {Set<string>} The actions that the person allowed. */
  allowed = new Set();
  /** Is told when the person answers a question. */
  onAnswer = () => {};

  get isAsking() {
    return this.steps.querySelector(".question") !== null;
  }

  /** What the model is later told of it. */
  get content() {
    return [this.failure && `(${this.failure})`, this.text.replaceAll(/\[\\\[\d+\\\]\]\(<[^>]*>\)/g, "")].join(" ").trim();
  }

  /** @param {any} event */
  show(event) {
    switch (event.type) {
      case "token":
        this.text += event.content;
        return event.html === undefined || this.draw(event.html);
      case "tool_start":
        this.action = { words: `${event.tool} ${event.input}`, isOut: event.maySend };
        return this.begin(event.tool, event.input);
      case "tool_end":
        this.action.isOut = false;
        this.failure = event.ok ? "" : `${this.action.words}: ${event.output}`;
        return this.finish(event.output, event.ok);
      case "confirm":
        return this.ask(event);
      case "handoff":
        return this.steps.append(handOff(event.content));
      case "notice":
        return this.steps.append(make("p", { className: "notice" }, event.content));
      case "sources":
        return this.cite(event.sources, event.gaps);
      case "recording":
        return this.footer.append(make("button", { onclick: () => download(event.recording) }, "Save as recording"));
      case "token_usage":
        return this.count(event.usage);
      case "error":
        this.failure = event.content;
        return this.element.append(make("p", { className: "error", role: "alert" }, event.content));
      case "done":
        this.isDone = true;
        this.failure = event.status === "done" ? "" : this.failure;
    }
  }

  /** @param {string} html The server made it of markdown, in which any HTML is text. */
  draw(html) {
    this.words.innerHTML = html;
    for (const anchor of this.words.querySelectorAll("a")) Object.assign(anchor, { target: "_blank", rel: "noopener noreferrer", title: anchor.href });
    for (const scrolling of this.words.querySelectorAll("pre, table")) Object.assign(scrolling, { tabIndex: 0 });
  }

  /** @param {string} why Ends one that broke off, with a warning of what may have reached the site. */
  breakOff(why) {
    const steps = new Set([...this.allowed, ...(this.action.isOut ? [this.action.words] : [])]);
    this.finish(this.action.isOut ? "It may have been sent." : "Not finished.", false);
    this.show({ type: "error", content: steps.size > 0 ? `${why} This may have been sent, so check before you repeat it: ${[...steps].join("; ")}` : why });
  }

  /**
   * @param {string} tool
   * @param {string} input
   */
  begin(tool, input) {
    const state = make("span", { className: "state", role: "img", ariaLabel: "running" }, "…");
    this.badge = make("details", { className: "badge" }, make("summary", {}, state, make("strong", {}, tool.replaceAll("_", " ")), ` ${input.replaceAll(/ \[[A-Z]\d+\]/g, "")}`));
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
    if (!this.action.words.endsWith(output)) this.badge.firstElementChild?.append(make("span", { className: "brief" }, output));
    this.badge.append(make("pre", {}, output));
    this.badge = null;
  }

  /** @param {any} event */
  ask(event) {
    this.action.isOut = false;
    const onAnswer = (/** @type {boolean} */ agreed) => {
      if (agreed && !event.site) this.allowed.add(this.action.words);
      this.onAnswer();
    };
    this.steps.append(confirmation(event, onAnswer, (error) => this.show({ type: "error", content: error.message })));
  }

  /**
   * @param {{url: string, title: string, quotes: string[], links: string[]}[]} sources
   * @param {string[]} gaps
   */
  cite(sources, gaps) {
    const entries = sources.map(({ url, title, quotes, links }) => make("li", {}, link(url, title || url), ...quotes.map((quote, i) => make("blockquote", {}, link(links[i], quote)))));
    if (entries.length > 0) this.element.append(make("h3", {}, "Sources"), make("ol", { className: "sources" }, ...entries));
    if (gaps.length > 0) this.element.append(make("h3", {}, "Gaps"), make("ul", {}, ...gaps.map((gap) => make("li", {}, gap))));
  }

  /** @param {{inputTokens: number, outputTokens: number, totalTokens: number}} usage */
  count({ inputTokens, outputTokens, totalTokens }) {
    const [input, output, total] = [inputTokens, outputTokens, totalTokens].map((tokens) => tokens.toLocaleString("en"));
    if (totalTokens > 0) this.footer.append(make("span", {}, `Tokens: ${input} in · ${output} out · ${total} total`));
    this.element.append(this.footer);
  }
}

/** @param {unknown} recording For awr do --replay. */
function download(recording) {
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(recording, null, 2)}\n`], { type: "application/json" }));
  make("a", { href, download: "recording.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Each sentence as a toggle button, for touch, keyboards and screen readers. The text is one stop for the Tab key.

import { overlaps } from "./text.js";

const EVERYWHERE = { start: 0, end: Infinity };
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
const ATTRIBUTES = ["role", "tabindex", "aria-pressed", "aria-labelledby"];

export class Sentences {
  isOn = false;

  constructor(article, highlights, pen, menu) {
    Object.assign(this, { article, highlights, pen, menu, all: highlights.text.sentences });
    article.addEventListener("keydown", (event) => this.#press(event));
    article.addEventListener("focusin", (event) => event.target.matches("[data-s]:focus-visible") && this.underline(this.at(event.target)));
    article.addEventListener("focusout", () => this.underline(null));
  }

  at(element) {
    return this.all[element.closest("[data-s]")?.dataset.s];
  }

  setOn(isOn) {
    this.isOn = isOn;
    this.article.classList.toggle("by-sentence", isOn);
    this.prepare();
  }

  // Again for each of a PDF's pages, whose sentences have no spans until it has been loaded.
  prepare(within = EVERYWHERE) {
    for (const sentence of this.#shown(within)) {
      const [first] = sentence.spans;
      this.current ??= sentence;
      sentence.spans.forEach((span, part) => {
        span.id = `s${sentence.number}${part ? `-${part}` : ""}`;
        if (span.hasAttribute("role") && (part || !this.isOn)) for (const name of ATTRIBUTES) span.removeAttribute(name);
      });
      if (this.isOn) {
        first.setAttribute("role", "button");
        first.tabIndex = sentence === this.current ? 0 : -1;
        // A sentence that crosses emphasis or a link is in several spans.
        if (sentence.spans.length > 1) first.setAttribute("aria-labelledby", sentence.spans.map(({ id }) => id).join(" "));
      }
    }
    this.showState(within);
  }

  #shown(within) {
    return this.all.filter((sentence) => sentence.spans.length && overlaps(sentence, within));
  }

  showState(within = EVERYWHERE) {
    for (const sentence of this.isOn ? this.#shown(within) : []) {
      sentence.spans[0].ariaPressed = this.highlights.within(sentence).length > 0;
    }
  }

  underline(sentence) {
    for (const span of this.article.querySelectorAll(".is-current")) span.classList.remove("is-current");
    for (const span of sentence?.spans ?? []) span.classList.add("is-current");
  }

  moveTo(sentence) {
    if (this.isOn) [this.current.spans[0].tabIndex, sentence.spans[0].tabIndex] = [-1, 0];
    this.current = sentence;
  }

  // Returns the highlight that it made, if it made one. One with a note opens instead, so that no slip loses a note.
  toggle(sentence) {
    this.moveTo(sentence);
    const here = this.highlights.within(sentence);
    const noted = here.find((highlight) => highlight.note);
    if (noted) this.#editNote(noted);
    else if (here.length) this.highlights.clear(sentence);
    else return this.#mark(sentence);
  }

  #mark({ start, end }) {
    return this.highlights.add({ start, end }, this.pen.colour);
  }

  #editNote(highlight) {
    this.menu.target = highlight;
    this.menu.writeNote();
  }

  // It passes over a sentence that was added to a PDF's text, and so is on no page.
  async #step(from, step) {
    const direction = Number.isFinite(step) ? step : -Math.sign(step);
    for (let number = Math.max(0, Math.min(from.number + step, this.all.length - 1)); this.all[number]; number += direction) {
      const sentence = this.all[number];
      if (!sentence.spans.length) await this.highlights.text.reach(sentence);
      if (!sentence.spans.length) continue;
      this.moveTo(sentence);
      return sentence.spans[0].focus();
    }
  }

  #press(event) {
    const sentence = this.isOn && this.at(event.target);
    if (!sentence || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (event.key in STEPS) {
      this.#step(sentence, STEPS[event.key]);
    } else if (event.key === " " || event.key === "Enter") {
      this.toggle(sentence);
    } else if (event.key.toLowerCase() === "n") {
      this.#editNote(this.highlights.within(sentence)[0] ?? this.#mark(sentence));
    } else if (this.pen.colours[event.key - 1]) {
      this.pen.choose(this.pen.colours[event.key - 1]);
      for (const { key } of this.highlights.within(sentence)) this.highlights.change(key, { colour: this.pen.colour });
    } else {
      return;
    }
    event.preventDefault();
  }
}

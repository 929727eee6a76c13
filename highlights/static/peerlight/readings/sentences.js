// Each sentence as a toggle button, for touch, keyboards and screen readers. The text is one stop for the Tab key.

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
const ATTRIBUTES = ["role", "tabindex", "aria-pressed", "aria-labelledby"];

export class Sentences {
  isOn = false;

  constructor(article, highlights, pen, menu) {
    Object.assign(this, { article, highlights, pen, menu, all: highlights.text.sentences });
    this.current = this.all[0];
    for (const { number, spans } of this.all) spans.forEach((span, part) => (span.id = `s${number}${part ? `-${part}` : ""}`));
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
    for (const sentence of this.all) {
      const [first] = sentence.spans;
      if (isOn) {
        first.setAttribute("role", "button");
        first.tabIndex = sentence === this.current ? 0 : -1;
        // A sentence that crosses emphasis or a link is in several spans.
        if (sentence.spans.length > 1) first.setAttribute("aria-labelledby", sentence.spans.map(({ id }) => id).join(" "));
      } else {
        for (const name of ATTRIBUTES) first.removeAttribute(name);
      }
    }
    this.showState();
  }

  showState({ start, end } = { start: 0, end: Infinity }) {
    for (const sentence of this.isOn ? this.all.filter((each) => each.start < end && start < each.end) : []) {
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

  #press(event) {
    const sentence = this.isOn && this.at(event.target);
    if (!sentence || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (event.key in STEPS) {
      this.moveTo(this.all[Math.max(0, Math.min(sentence.number + STEPS[event.key], this.all.length - 1))]);
      this.current.spans[0].focus();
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

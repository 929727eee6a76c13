// The small menu beside a selection or a highlight: colours, the note, and removing it.

export function showColour(element, colour) {
  for (const swatch of element.querySelectorAll("[data-colour]")) swatch.ariaPressed = swatch.dataset.colour === colour;
}

export class Menu {
  // A highlight, or a selection's place, which has no key.
  target = null;
  #cameFrom = null;

  // `pen` holds the colour for new highlights.
  constructor(element, highlights, pen) {
    Object.assign(this, { element, highlights, pen });
    this.noteBox = element.querySelector("[data-note-box]");
    this.note = element.querySelector("textarea");
    this.removal = element.querySelector("[data-remove]");
    // Pressing a button would otherwise drop the selection that it is about to act on.
    element.addEventListener("mousedown", (event) => event.target === this.note || event.preventDefault());
    // The second click of a double click would land on whichever button has moved under the pointer.
    element.addEventListener("click", (event) => event.detail > 1 || this.#act(event.target.dataset));
    this.note.addEventListener("input", () => {
      this.target = highlights.change(this.target.key, { note: this.note.value }, true);
    });
  }

  // With no line to stand beside, it docks at the foot of the screen, where it covers nothing that is being read.
  open(target, line) {
    this.target = target;
    this.note.value = target.note ?? "";
    this.noteBox.hidden = !target.note;
    this.removal.hidden = !target.key;
    showColour(this.element, target.colour);
    this.element.hidden = false;
    this.element.classList.toggle("is-docked", !line);
    if (!line) return;
    const frame = this.element.parentElement.getBoundingClientRect();
    const left = line.left + line.width / 2 - frame.left - this.element.offsetWidth / 2;
    this.element.style.setProperty("--left", `${Math.max(0, Math.min(left, frame.width - this.element.offsetWidth))}px`);
    // Below the text and clear of the handles, since a phone puts its own menu above a selection.
    const gap = !target.key && matchMedia("(pointer: coarse)").matches ? 30 : 8;
    this.element.style.setProperty("--top", `${line.bottom - frame.top + gap}px`);
  }

  writeNote() {
    const highlight = this.target.key ? this.target : this.#highlightSelection(this.pen.colour);
    this.#cameFrom = this.element.contains(document.activeElement) ? this.#cameFrom : document.activeElement;
    this.open(highlight, this.highlights.text.lineOf(highlight, -1));
    this.noteBox.hidden = false;
    this.note.focus();
  }

  // For a highlight that the server has changed. Another tab's note goes in front, so the caret counts from the end.
  refresh(highlight) {
    const fromEnd = this.note.value.length - this.note.selectionEnd;
    this.target = highlight;
    this.note.value = highlight.note;
    this.note.selectionStart = this.note.selectionEnd = Math.max(0, highlight.note.length - fromEnd);
    if (highlight.note) this.noteBox.hidden = false;
    showColour(this.element, highlight.colour);
  }

  close() {
    if (this.element.contains(document.activeElement)) this.#cameFrom?.focus();
    this.element.hidden = true;
    this.target = this.#cameFrom = null;
  }

  choose(colour) {
    this.pen.choose(colour);
    if (!this.target.key) this.#highlightSelection(colour);
    else this.target = this.highlights.change(this.target.key, { colour });
    if (this.noteBox.hidden) this.close();
    else showColour(this.element, colour);
  }

  #act(button) {
    if ("colour" in button) this.choose(button.colour);
    else if ("note" in button) this.writeNote();
    else if ("remove" in button) this.highlights.remove(this.target.key);
    else if ("done" in button) this.close();
  }

  #highlightSelection(colour) {
    getSelection().removeAllRanges();
    return this.highlights.add(this.target, colour);
  }
}

// Keeps the reader and the server in step: sends each change, takes on what was done elsewhere, and says how it went.

import { Outbox } from "./outbox.js";

export class Saving {
  // A message about the last change, which outlasts the save that brought it.
  #news = "";

  // `onNewer` gets a highlight that was changed for the server's sake, and whether it is now gone.
  constructor(reader, highlights, onNewer) {
    Object.assign(this, { highlights, onNewer, reading: reader.dataset.reading, version: Number(reader.dataset.version) });
    this.label = reader.querySelector("[data-save-state]");
    this.problem = reader.querySelector("[data-save-problem]");
    this.outbox = new Outbox({
      onState: (state) => this.#showState(state),
      onSaved: (change, saved) => change.reading === this.reading && this.#follow(change, saved),
      onRefusal: (change, reply) => this.#takeBack(change, reply),
    });
  }

  // Only what changed is sent, so that a new colour cannot bring an old note with it.
  add(before, after, delay) {
    const { key, start, end, colour } = after ?? before;
    const fields = after ? {} : { isRemoved: true, colour };
    for (const name of after ? ["colour", "note"] : []) {
      if (after[name] !== before?.[name]) fields[name] = after[name];
    }
    // Typing does not clear it, since it would be gone before it was read.
    if (!delay) this.#news = "";
    this.outbox.add(this.reading, key, { version: this.version, start, end, ...fields }, before?.note ?? "", delay);
  }

  // Shows what other pages left unsent. Positions in an older text are sent too, and the server places them.
  resume() {
    for (const change of this.outbox.waiting.filter(({ reading }) => reading === this.reading)) {
      const { key, start, end } = change;
      const isHere = change.version === this.version;
      const known = this.highlights.byKey.get(key) ?? (isHere && this.highlights.at(change));
      const shown = known || (isHere && change.colour && { key, start, end, note: "" });
      if (!shown) continue;
      const changed = { ...shown, colour: change.colour ?? shown.colour, note: change.note ?? shown.note };
      this.highlights.adopt(shown.key, change.isRemoved ? null : changed);
    }
    this.outbox.flush();
  }

  #follow(change, saved) {
    const { byKey } = this.highlights;
    const shown = byKey.get(change.key) ?? byKey.get(saved.key);
    if (!shown || !saved.key) return;
    if (saved.removed_at) {
      this.#news = this.problem.dataset.gone;
      return this.#adopt(shown, true);
    }
    // The server knows one highlight by both keys.
    if (saved.key !== shown.key && byKey.has(saved.key)) this.#adopt(byKey.get(saved.key), true);
    // It trims a note, and that must not take away a space that has just been typed.
    const note = saved.note === shown.note.trim() ? shown.note : saved.note;
    if (note !== shown.note && change.note) this.#news = this.problem.dataset.joined;
    if (note !== shown.note || saved.colour !== shown.colour) this.#adopt({ ...shown, colour: saved.colour, note });
  }

  #takeBack({ reading, key, version, start, end, colour, note, isRemoved }, reply) {
    if (isRemoved && reply.current) {
      if (reading === this.reading && version === this.version) {
        const parts = this.highlights.all.filter((each) => each.partOf === key && !each.note);
        for (const part of parts) this.highlights.remove(part.key);
        this.#adopt({ key, start, end, colour, note: reply.current.note });
      }
      this.#news = this.problem.dataset.kept;
    } else {
      if (this.highlights.byKey.has(key)) this.#adopt(this.highlights.byKey.get(key), true);
      // The note is repeated so that it can be copied.
      this.#news = [this.problem.dataset.refused, reply.detail, note].filter(Boolean).join(" ");
    }
    this.#show(this.#news, "");
  }

  #adopt(highlight, isGone = false) {
    this.highlights.adopt(highlight.key, isGone ? null : highlight);
    this.onNewer(highlight, isGone);
  }

  #showState(state) {
    if (state === "saved") this.#show(this.#news, this.label.dataset.saved);
    else if (state === "saving") this.label.textContent = this.problem.hidden ? this.label.dataset.saving : "";
    else this.#show(this.problem.dataset[this.outbox.isStored ? state : `${state}Unstored`], "");
  }

  // Rewriting the same words would make a screen reader repeat them at every try.
  #show(message, label) {
    if (this.problem.textContent !== message) this.problem.textContent = message;
    this.problem.hidden = !message;
    this.label.textContent = label;
  }
}

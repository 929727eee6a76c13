// A student's highlights on one page, and the way back from each change.

import { overlaps } from "./text.js";

// crypto.randomUUID is missing on a site served without TLS.
function newKey() {
  const hex = (bytes) => [...crypto.getRandomValues(new Uint8Array(bytes))].map((n) => n.toString(16).padStart(2, "0"));
  return [4, 2, 2, 2, 6].map((bytes) => hex(bytes).join("")).join("-");
}

export class Highlights {
  byKey = new Map();
  #steps = [];

  // `onChange` gets a highlight as it was and as it is. One of them is null if it is new or gone.
  constructor(text, initial, onChange) {
    Object.assign(this, { text, onChange });
    for (const highlight of initial) this.byKey.set(highlight.key, highlight);
  }

  get all() {
    return [...this.byKey.values()];
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  within(place) {
    return this.all.filter((highlight) => overlaps(highlight, place));
  }

  at({ start, end }) {
    return this.all.find((each) => each.start === start && each.end === end);
  }

  add(place, colour) {
    const same = this.at(place);
    if (same) return this.change(same.key, { colour });
    const highlight = { ...place, key: newKey(), colour, note: "" };
    this.#step([[null, highlight]]);
    return highlight;
  }

  // `mergeable` makes a run of typing one step.
  change(key, fields, mergeable = false) {
    const [before, last] = [this.byKey.get(key), this.#steps.at(-1)];
    const after = { ...before, ...fields };
    const start = mergeable && last?.mergeable && last[0][1] === before ? this.#steps.pop()[0][0] : before;
    this.#steps.push(Object.assign([[start, after]], { mergeable }));
    this.#apply(before, after);
    return after;
  }

  remove(key) {
    this.#step([[this.byKey.get(key), null]]);
  }

  // A highlight that runs on beyond the place keeps its other parts.
  clear(place) {
    this.#step(
      this.within(place).flatMap((old) => {
        const rest = [this.text.trimmed(old.start, place.start), this.text.trimmed(place.end, old.end)].filter(Boolean);
        return [[old, null], ...rest.map((part) => [null, { ...old, ...part, key: newKey(), partOf: old.key }])];
      }),
    );
  }

  undo() {
    for (const [before, after] of this.#steps.pop()?.reverse() ?? []) {
      if (!after) this.#giveNewKey(before);
      this.#apply(after, before);
    }
  }

  // Takes on what the server holds, or null. Steps that led to something else could only undo work done elsewhere.
  adopt(key, highlight) {
    if (highlight) this.byKey.set(key, highlight);
    else this.byKey.delete(key);
    this.#steps = this.#steps.filter((step) => !step.flat().some((each) => each?.key === key));
  }

  // A removed key stays removed on the server, so what comes back needs a new one, in the earlier steps too.
  #giveNewKey(removed) {
    const [old, key] = [removed.key, newKey()];
    for (const highlight of [removed, ...this.#steps.flat(2)]) {
      if (highlight?.key === old) highlight.key = key;
    }
  }

  #step(changes) {
    this.#steps.push(changes);
    for (const [before, after] of changes) this.#apply(before, after);
  }

  #apply(before, after) {
    if (after) this.byKey.set(after.key, after);
    else this.byKey.delete(before.key);
    this.onChange(before, after);
  }
}

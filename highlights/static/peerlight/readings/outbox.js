// Changes to highlights on their way to the server. Each stays in this browser's storage until the server has it, and
// any page of the course sends what other pages left, so neither a lost connection nor a closed tab loses one.
// Sending one twice is harmless.

import { withStorage } from "../storage.js";

const FIRST_WAIT = 1000;
const LONGEST_WAIT = 30_000;
const TIMEOUT = 20_000;
// A connection that hangs must not hold up an answer.
const FORM_WAIT = 3000;
const REFUSALS = [400, 404, 409];
// The rest of a name in storage: the reading, the highlight's key, and the page that made the change.
const NAME = /^(\d+)-([\da-f-]{36})/;

export class Outbox {
  // This page's changes, by name. They are here too, since storage may be denied.
  #own = new Map();
  #page = Math.random().toString(36).slice(2);
  // Names of refused notes, which stay in storage until the student has seen them.
  #refused = new Set();
  #wait = FIRST_WAIT;
  #timer;
  #sending;
  // Whether this page's changes would outlast it.
  isStored = true;

  // `onState` gets "saving", "saved", "offline" or "signedOut". The other two get a change and the server's reply.
  constructor({ onState = () => {}, onSaved = () => {}, onRefusal = () => {} } = {}) {
    this.element = document.getElementById("highlight-outbox");
    // The store's name is this student's alone, so nobody sends what another left on a shared computer.
    Object.assign(this, this.element.dataset, { onState, onSaved, onRefusal });
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.#own.size && event.preventDefault());
    this.#sendBeforeForms();
  }

  // Oldest first. Storage is read afresh, since another tab may have changed or sent what it holds.
  get waiting() {
    const stored = withStorage((storage) => Object.entries(storage).filter(([name]) => name.startsWith(this.store))) ?? [];
    const all = new Map([...stored.map(([name, text]) => [name, readChange(text)]), ...this.#own]);
    return [...all]
      .filter(([name]) => !this.#refused.has(name))
      .map(([name, change]) => {
        const [, reading, key] = name.slice(this.store.length).match(NAME);
        return { ...change, name, reading, key, original: change };
      })
      .sort((a, b) => a.queuedAt - b.queuedAt);
  }

  // `fields` holds the place and only what has changed. `seenNote` is the note that the page showed until now.
  add(reading, key, fields, seenNote, delay = 0) {
    const name = `${this.store}${reading}-${key}/${this.#page}`;
    const earlier = this.#own.get(name) ?? { seenNote, queuedAt: Date.now() };
    this.#keep(name, { ...earlier, ...fields, madeAt: fields.isRemoved ? Date.now() : earlier.queuedAt });
    this.onState("saving");
    this.#flushIn(delay);
  }

  // Resolves when everything has been sent, or a try has failed.
  flush() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #keep(name, change) {
    this.#own.set(name, change);
    this.isStored = withStorage((storage) => storage.setItem(name, JSON.stringify(change)) ?? true) ?? false;
  }

  async #sendAll() {
    if (!this.waiting.length) return;
    let isAllSaved = true;
    for (let change; (change = this.waiting[0]); ) {
      const response = await this.#send(change).catch(() => null);
      const isRefused = REFUSALS.includes(response?.status);
      if (!isRefused && !response?.ok) {
        this.onState([0, 401, 403].includes(response?.status) ? "signedOut" : "offline");
        this.#flushIn(this.#wait);
        this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
        return;
      }
      this.#wait = FIRST_WAIT;
      const reply = await response.json().catch(() => ({}));
      if (isRefused) this.#refuse(change, reply);
      else this.#settle(change, reply);
      isAllSaved &&= !isRefused;
    }
    if (isAllSaved) this.onState("saved");
  }

  #send({ reading, key, version, start, end, colour, note, seenNote, isRemoved, madeAt }) {
    const age = Math.min(Math.max(0, Math.round((Date.now() - madeAt) / 1000)), 1e9);
    const fields = { version, start, end, colour, note, seen_note: seenNote, is_removed: isRemoved, seconds_ago: age };
    return fetch(`${this.url}${reading}/highlights/${key}/`, {
      method: version ? "PUT" : "DELETE",
      headers: { "Content-Type": "application/json", "X-CSRFToken": this.csrf },
      body: version && JSON.stringify(fields),
      // A redirect is to a sign-in page, and must not pass for success. It has the status 0.
      redirect: "manual",
      keepalive: true,
      signal: AbortSignal.timeout(TIMEOUT),
    });
  }

  // The highlight may have changed again while this was under way. That change then builds on this one.
  #settle(sent, reply) {
    const newer = this.waiting.find(({ name }) => name === sent.name)?.original;
    if (!newer || JSON.stringify(newer) === JSON.stringify(sent.original)) this.#drop(sent.name);
    else if (this.#own.has(sent.name)) this.#keep(sent.name, { ...newer, seenNote: sent.note ?? sent.seenNote });
    if (!this.waiting.some(({ key }) => key === sent.key)) this.onSaved(sent, reply);
  }

  #refuse(sent, reply) {
    const change = this.waiting.find(({ name }) => name === sent.name) ?? sent;
    if (change.note && !change.isRemoved) this.#showRefusedNote(change);
    else this.#drop(change.name);
    this.onRefusal(change, reply);
  }

  #showRefusedNote({ name, note }) {
    this.#own.delete(name);
    this.#refused.add(name);
    const notice = this.element.content.firstElementChild.cloneNode(true);
    notice.querySelector("dd").textContent = note;
    notice.querySelector("button").addEventListener("click", () => {
      this.#drop(name);
      notice.remove();
    });
    document.querySelector(".peerlight .page").prepend(notice);
  }

  #drop(name) {
    this.#own.delete(name);
    withStorage((storage) => storage.removeItem(name));
  }

  // What follows a form, such as passages to reread or an answer's result, depends on what is marked.
  #sendBeforeForms() {
    let isWaiting = false;
    let isResuming = false;
    const hold = async (event) => {
      if (isResuming || !this.waiting.length) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (isWaiting) return;
      isWaiting = true;
      await Promise.race([this.flush(), new Promise((resolve) => setTimeout(resolve, FORM_WAIT))]);
      // A form ignores a new submission until the first one's event is over.
      await new Promise((resolve) => setTimeout(resolve));
      [isWaiting, isResuming] = [false, true];
      event.target.requestSubmit(event.submitter);
      isResuming = false;
    };
    addEventListener("submit", hold, { capture: true });
  }
}

// The first release stored a whole highlight, or null for a removal, with no time and no note that it was based on.
// All that is known of those is that they came before this page.
function readChange(text) {
  const change = JSON.parse(text) ?? { isRemoved: true };
  return { seenNote: "", queuedAt: 0, madeAt: performance.timeOrigin - 60_000, ...change };
}

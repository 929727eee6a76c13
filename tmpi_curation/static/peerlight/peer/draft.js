// Keeps a student's draft: on the server as they type, and in this browser until the server has it.

import { debounce, send } from "../requests.js";
import { withStorage } from "../storage.js";

const RETRY_MILLISECONDS = 4000;
const FIELDS = ["choice", "text", "confidence", "is_shared", "rewritten_text"];

// On every step, so that what was typed too late for one step still reaches the server from the next.
const keeper = document.querySelector("[data-draft-url]");
const { draftKey, draftUrl } = keeper.dataset;
// Each tab has a copy of its own.
const ownKey = `${draftKey}:${Math.random()}`;

const forget = (key) => withStorage((storage) => storage.removeItem(key));

function storedCopies() {
  const read = (storage) => Object.keys(storage).filter((key) => key.startsWith(draftKey)).map((key) => [key, JSON.parse(storage.getItem(key))]);
  return withStorage(read) ?? [];
}

// Signing in again changes the CSRF token. False unless this same student is signed in.
async function renewToken() {
  const response = await fetch(location.pathname, { redirect: "manual" });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-draft-url]");
  if (fresh?.dataset.draftKey !== draftKey) return false;
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = fresh.elements.csrfmiddlewaretoken.value;
  return true;
}

// The server's answer, or else why there is none.
async function deliver(draft) {
  const attempt = () => send(draftUrl, keeper, draft);
  try {
    let response = await attempt();
    if (response.type === "opaqueredirect" || response.status === 403) {
      if (!(await renewToken())) return { trouble: "signed-out" };
      response = await attempt();
    }
    if (!response.ok && response.status !== 409) return { trouble: "failed" };
    const answer = await response.json();
    document.querySelector("[data-unsent]").innerHTML = answer.unsent; // The server escapes it.
    return answer;
  } catch {
    return { trouble: "offline" };
  }
}

async function deliverCopies(copies) {
  for (const [key, copy] of copies) if (!(await deliver(copy)).trouble) forget(key);
}

async function keepDraft(form, box) {
  const fields = FIELDS.filter((name) => form.elements[name]).map((name) => [name, form.elements[name]]);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const read = () => Object.fromEntries(fields.map(([name, field]) => [name, field[property(field)]]));
  const { basis } = form.elements;
  const [nudge, clash] = [form.querySelector("[data-nudge]"), form.querySelector("[data-newer-draft]")];
  // Texts whose saving went unanswered. The server may hold one, and that is no other tab's work.
  const unanswered = new Set();
  let [isUnsaved, isSending, conflict, retry, turn] = [false, false, null, null, Promise.resolve()];

  function write(draft) {
    for (const [name, field] of fields) {
      const value = draft[name] ?? "";
      // The server trims text, which is no reason to move the caret.
      if (String(field[property(field)]).trim() === String(value)) continue;
      field[property(field)] = value;
      if (field === box) box.closest("details")?.setAttribute("open", "");
    }
  }

  function say(state) {
    for (const line of form.querySelectorAll("[data-draft-state]")) line.hidden = line.dataset.draftState !== state;
  }

  function copyLocally() {
    isUnsaved = true;
    const isKept = withStorage((storage) => (storage.setItem(ownKey, JSON.stringify({ ...read(), basis: basis.value })), true));
    for (const line of form.querySelectorAll("[data-copied]")) line.hidden = line.dataset.copied !== (isKept ? "yes" : "no");
  }

  function showConflict(answer) {
    conflict = answer;
    clash.querySelector(".prose").textContent = answer.newer;
    clash.hidden = clash.querySelector(".actions").hidden = false;
    say(null);
  }

  function resolve(takesNewer) {
    if (takesNewer) box.value = conflict.newer;
    [basis.value, conflict, clash.hidden] = [conflict.basis, null, true];
    box.focus();
    copyLocally();
    save();
  }

  async function saveNow() {
    clearTimeout(retry);
    if (!isUnsaved || conflict) return;
    const draft = read();
    const answer = await deliver({ ...draft, basis: basis.value });
    if (answer.trouble) {
      unanswered.add(draft[box.name].trim());
      retry = setTimeout(save, RETRY_MILLISECONDS);
      return say(answer.trouble);
    }
    if ("newer" in answer) {
      if (!unanswered.has(answer.newer)) return showConflict(answer);
      basis.value = answer.basis;
      return saveNow();
    }
    unanswered.clear();
    if (JSON.stringify(draft) !== JSON.stringify(read())) {
      // They have typed on, from what this tab sent. They have not seen anything that another tab added.
      basis.value = answer.sent_basis;
      return copyLocally();
    }
    write(answer.draft);
    [basis.value, isUnsaved] = [answer.basis, false];
    forget(ownKey);
    say(answer.is_open ? "saved" : "over");
    if (nudge) [nudge.textContent, nudge.hidden] = [answer.nudge, !answer.nudge || !box.value.trim()];
  }

  // One at a time, so that each is based on the one before.
  const save = () => (turn = turn.then(saveNow));
  const saveSoon = debounce(save, 1200);

  form.addEventListener("input", ({ target }) => {
    if (!FIELDS.includes(target.name)) return;
    isSending = false;
    copyLocally();
    form.querySelector("[data-draft-state=saved]").hidden = true;
    saveSoon();
  });
  form.addEventListener("submit", () => (isSending = true));
  // Such as when a live question moves on.
  addEventListener("pagehide", () => isUnsaved && !isSending && !conflict && send(draftUrl, keeper, { ...read(), basis: basis.value }, { keepalive: true }).catch(() => {}));
  clash.querySelector("[data-keep-mine]").addEventListener("click", () => resolve(false));
  clash.querySelector("[data-take-newer]").addEventListener("click", () => resolve(true));
  form.querySelector("[data-save-draft]").hidden = true;

  const copies = storedCopies();
  // A form that came back from the server holds what was typed last.
  const adopted = "draftReturned" in form.dataset ? null : copies.find(([, copy]) => box.name in copy);
  if (adopted) {
    const [key, copy] = adopted;
    write(copy);
    basis.value = copy.basis ?? basis.value;
    copyLocally();
    forget(key);
  }
  await deliverCopies(copies.filter((each) => each !== adopted));
  if (copies.length && !("draftReturned" in form.dataset)) {
    isUnsaved = true;
    save();
  }
}

const form = document.querySelector("[data-draft-form]");
if (form) keepDraft(form, form.elements.text ?? form.elements.rewritten_text);
else deliverCopies(storedCopies());

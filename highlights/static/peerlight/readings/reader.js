// Joins the reader's parts to the page.

import { debounce } from "../requests.js";
import { withStorage } from "../storage.js";
import { Highlights } from "./highlights.js";
import { Menu, showColour } from "./menu.js";
import { PagedText } from "./pages.js";
import { Saving } from "./saving.js";
import { Sentences } from "./sentences.js";
import { PageText } from "./text.js";

const TYPING_PAUSE = 600;
const MODE = "peerlight-by-sentence";

const reader = document.getElementById("reader");
const part = (selector) => reader.querySelector(selector);
const [article, tools, notes] = [part("article"), part(".reader-tools"), part(".margin-notes")];
const [modeButton, undoButton] = [part("[data-by-sentence]"), part("[data-undo]")];

const pen = {
  colours: [...tools.querySelectorAll("[data-colour]")].map((swatch) => swatch.dataset.colour),
  choose(colour) {
    this.colour = colour;
    showColour(tools, colour);
  },
};
const text = article.matches(".pdf-pages") ? new PagedText(article) : new PageText(article);
const highlights = new Highlights(text, JSON.parse(document.getElementById("own-highlights").textContent), changed);
const menu = new Menu(part(".highlight-menu"), highlights, pen);
const sentences = new Sentences(article, highlights, pen, menu);
// A staff preview saves nothing.
const saving = reader.dataset.reading && new Saving(reader, highlights, showNewer);

function changed(before, after) {
  const isTyping = document.activeElement === menu.note;
  if (saving) saving.add(before, after, isTyping ? TYPING_PAUSE : 0);
  if (!after && menu.target?.key === before.key) menu.close();
  if (!isTyping) announce(after ? "added" : "removed");
  redraw(after ?? before);
}

// A highlight that the server holds differently, or not at all.
function showNewer(highlight, isGone) {
  if (menu.target?.key === highlight.key) {
    if (isGone) menu.close();
    else menu.refresh(highlight);
  }
  redraw(highlight);
}

function redraw(within) {
  text.paint(highlights.all, within);
  sentences.showState(within);
  undoButton.disabled = !highlights.canUndo;
  drawNotes();
}

function announce(what) {
  const status = part("[data-announce]");
  status.textContent = status.dataset[what];
}

// In the margin beside their highlights where there is room for one, and otherwise after the text.
function drawNotes() {
  const noted = highlights.all.filter((highlight) => highlight.note).sort((a, b) => a.start - b.start);
  notes.hidden = !noted.length;
  const buttons = noted.map(({ key, colour, note }) =>
    Object.assign(document.createElement("button"), { className: colour, textContent: note, value: key }),
  );
  notes.lastElementChild.replaceChildren(...buttons);
  let free = 0;
  noted.forEach((highlight, index) => {
    buttons[index].dataset.quote = text.opening(highlight);
    const top = Math.max(free, text.lineOf(highlight, 0).top - reader.getBoundingClientRect().top);
    buttons[index].style.setProperty("--top", `${top}px`);
    free = top + buttons[index].offsetHeight + 8;
  });
}

function offerSelection() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const place = range && text.placeOf(range);
  if (place) {
    const lines = [...range.getClientRects()].filter((line) => line.width > 1);
    const last = text.lineOf(place, -1);
    menu.open(place, lines.findLast((line) => line.bottom <= last.bottom + 1) ?? last);
  } else if (menu.target && !menu.target.key) {
    menu.close();
  }
}

function watchSelection() {
  let isDragging = false;
  const offerSoon = debounce(() => isDragging || menu.element.contains(document.activeElement) || offerSelection(), 120);
  document.addEventListener("selectionchange", offerSoon);
  document.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".highlight-menu, .reader-tools, .page-tools")) return;
    isDragging = event.pointerType === "mouse";
    menu.close();
  });
  for (const name of ["pointerup", "pointercancel"]) {
    document.addEventListener(name, () => {
      isDragging = false;
      offerSoon();
    });
  }
}

function clickText(event) {
  if (!getSelection().isCollapsed || event.target.closest("a")) return;
  const sentence = sentences.isOn && sentences.at(event.target);
  const highlight = sentence ? sentences.toggle(sentence) : highlights.byKey.get(event.target.closest("mark")?.dataset.key);
  if (highlight) menu.open(highlight, sentence ? null : text.lineOf(highlight, -1));
}

function clickTool({ target: { dataset } }) {
  if (dataset.colour && menu.target) menu.choose(dataset.colour);
  else if (dataset.colour) pen.choose(dataset.colour);
  else if ("undo" in dataset) undo();
  else if ("bySentence" in dataset) {
    setMode(!sentences.isOn);
    withStorage((storage) => storage.setItem(MODE, sentences.isOn));
  }
}

function setMode(isOn) {
  sentences.setOn(isOn);
  modeButton.ariaPressed = isOn;
}

function undo() {
  if (!highlights.canUndo) return;
  menu.close();
  highlights.undo();
  announce("undone");
}

function pressKey(event) {
  if (event.key === "Escape") menu.close();
  else if (event.key === "z" && (event.ctrlKey || event.metaKey) && event.target !== menu.note) undo();
}

async function showLinkedSentence() {
  const sentence = text.sentences[location.hash.match(/^#s(\d+)$/)?.[1]];
  if (sentence) await text.reach(sentence);
  if (!sentence?.spans.length) return;
  sentences.moveTo(sentence);
  sentences.underline(sentence);
  sentence.spans[0].scrollIntoView({ block: "center" });
}

text.onLoad = (page) => {
  sentences.prepare(page);
  redraw(page);
};
pen.choose(pen.colours[0]);
if (saving) saving.resume();
setMode((withStorage((storage) => storage.getItem(MODE)) ?? String(matchMedia("(pointer: coarse)").matches)) === "true");
tools.hidden = !text.sentences.length;
redraw();
showLinkedSentence();
watchSelection();
article.addEventListener("click", clickText);
tools.addEventListener("click", clickTool);
tools.addEventListener("mousedown", (event) => event.preventDefault());
notes.addEventListener("click", ({ target }) => {
  if (!target.value) return;
  menu.target = highlights.byKey.get(target.value);
  menu.writeNote();
});
document.addEventListener("keydown", pressKey);
new ResizeObserver(drawNotes).observe(article);

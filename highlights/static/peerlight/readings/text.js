// The text on the page, counted as the server counts it: one for a code point, one for an equation, and one between
// two sentences. highlights/anchoring/text.py has the definition.

const EQUATION = "\ufffc";

const unitsOf = (node) =>
  node.nodeType === Node.TEXT_NODE ? [...node.data]
  : node.localName === "math" ? [EQUATION]
  : [...node.childNodes].flatMap(unitsOf);

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

export class PageText {
  units = [];
  // Each is a sentence's span, or the space between two sentences, with its unmarked content.
  pieces = [];
  sentences = [];

  constructor(article) {
    for (const span of article.querySelectorAll("[data-s]")) {
      const number = Number(span.dataset.s);
      if (!this.sentences[number]) {
        if (number > 0) this.#addGap(span.previousSibling);
        this.sentences[number] = { number, start: this.units.length, spans: [] };
      }
      this.#addPiece(span);
      this.sentences[number].spans.push(span);
      this.sentences[number].end = this.units.length;
    }
  }

  #addGap(node) {
    if (node?.data !== " ") return void this.units.push(" ");
    const gap = document.createElement("span");
    node.replaceWith(gap);
    gap.append(node);
    this.#addPiece(gap);
  }

  #addPiece(element) {
    const start = this.units.length;
    for (const unit of unitsOf(element)) this.units.push(unit);
    this.pieces.push({ element, start, end: this.units.length, content: [...element.childNodes] });
  }

  // All of it is here. A PDF's pages may have to fetch theirs.
  async reach() {}

  // Without the white space at its ends, so that a triple click stays out of the next paragraph. Null if empty.
  trimmed(start, end) {
    while (start < end && /\s/.test(this.units[start])) start++;
    while (start < end && /\s/.test(this.units[end - 1])) end--;
    return start < end ? { start, end } : null;
  }

  opening({ start, end }) {
    return this.units.slice(start, Math.min(end, start + 120)).join("").replaceAll(EQUATION, "…");
  }

  placeOf(range) {
    const touched = this.pieces.filter((piece) => range.intersectsNode(piece.element));
    if (!touched.length) return null;
    const [first, last] = [touched[0], touched.at(-1)];
    const start = boundary(first, range.startContainer, range.startOffset, false) ?? first.start;
    const end = boundary(last, range.endContainer, range.endOffset, true) ?? last.end;
    // On a PDF's page, a footnote comes before the rest of the paragraph that it follows in the text.
    return this.trimmed(Math.min(start, end), Math.max(start, end));
  }

  // The box of the first or last line of a stretch of text.
  lineOf(place, which) {
    const piece = this.pieces.filter((each) => overlaps(each, place)).at(which);
    const marks = [...piece.element.querySelectorAll(`mark[data-key="${place.key}"]`)];
    const element = marks.at(which) ?? piece.element;
    return [...element.getClientRects()].at(which) ?? element.getBoundingClientRect();
  }

  // Draws the marks again within one stretch. Where highlights overlap, the shorter is on top, so both can be reached.
  paint(highlights, within = { start: 0, end: Infinity }) {
    const pieces = this.pieces.filter((each) => overlaps(each, within));
    const reached = pieces.reduce((all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }), within);
    const shortestFirst = highlights.filter((each) => overlaps(each, reached)).sort((a, b) => a.end - a.start - (b.end - b.start));
    for (const piece of pieces) {
      const here = shortestFirst.filter((highlight) => overlaps(highlight, piece));
      if (here.length || piece.element.querySelector("mark")) paintPiece(piece, here);
    }
  }
}

// Null if the point is outside the piece. A point inside an equation takes in all of it.
function boundary(piece, node, offset, isEnd) {
  if (!piece.element.contains(node)) return null;
  const before = new Range();
  before.setStart(piece.element, 0);
  before.setEnd(node, offset);
  const equation = (node instanceof Element ? node : node.parentElement).closest("math");
  if (equation) {
    const inside = before.cloneRange();
    inside.setStart(equation, 0);
    if (isEnd && inside.toString()) before.setEndAfter(equation);
    else before.setEndBefore(equation);
  }
  return piece.start + unitsOf(before.cloneContents()).length;
}

function paintPiece(piece, highlights) {
  const runs = [];
  let position = piece.start;
  for (const unit of piece.content.flatMap((node) => (node instanceof Text ? [...node.data] : [node]))) {
    const highlight = highlights.find((each) => each.start <= position && position < each.end);
    if (!runs.length || runs.at(-1).highlight !== highlight) runs.push({ highlight, units: [] });
    runs.at(-1).units.push(unit);
    position++;
  }
  piece.element.replaceChildren(...runs.flatMap(({ highlight, units }) => (highlight ? markOf(highlight, units) : units)));
  piece.element.normalize();
}

function markOf(highlight, units) {
  const mark = document.createElement("mark");
  mark.className = highlight.note ? `${highlight.colour} has-note` : highlight.colour;
  if (highlight.key) mark.dataset.key = highlight.key;
  if (highlight.title) mark.title = highlight.title;
  mark.append(...units);
  return mark;
}

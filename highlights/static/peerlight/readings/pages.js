// A PDF's pages. Each is a picture, and gets its words as unseen text on top once it comes near the screen.

import { overlaps, PageText } from "./text.js";

// Words are set at one size and then scaled, so that a browser's minimum font size cannot move them.
const [TYPE, LINE] = [20, 22];
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
const RETRY = 3000;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${TYPE}px serif` });

export class PagedText extends PageText {
  // Gets the stretch of text that a page has just brought.
  onLoad = () => {};

  constructor(article) {
    super(article);
    const layout = JSON.parse(document.getElementById("page-layout").textContent);
    const elements = article.querySelectorAll(".pdf-page");
    this.failure = article.dataset.failed;
    this.sentences = layout.sentences.map(([start, end], number) => ({ number, start, end, spans: [] }));
    this.pages = layout.pages.map(([url, width, start, end], at) => ({ url, width, start, end, element: elements[at], pieces: [] }));
    const byElement = new Map(this.pages.map((page) => [page.element, page]));
    const nearness = new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && this.#load(byElement.get(target))),
      { rootMargin: "100% 0px", scrollMargin: "50%" },
    );
    for (const element of elements) nearness.observe(element);
    this.sizes = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) target.style.setProperty("--scale", contentRect.width / byElement.get(target).width);
    });
  }

  reach(place) {
    return Promise.all(this.pages.filter((page) => overlaps(page, place)).map((page) => this.#load(page)));
  }

  lineOf(place, which) {
    if (this.pieces.some((piece) => overlaps(piece, place))) return super.lineOf(place, which);
    return (this.pages.find((page) => page.end > place.start) ?? this.pages.at(-1)).element.getBoundingClientRect();
  }

  #load(page) {
    return (page.loading ??= fetch(page.url)
      .then((reply) => (reply.ok ? reply.json() : Promise.reject(reply)))
      .then(
        (lines) => this.#lay(page, lines),
        () => {
          page.element.dataset.problem = this.failure;
          setTimeout(() => {
            page.loading = null;
            this.#load(page);
          }, RETRY * (page.failures = 2 * (page.failures ?? 0.5)));
        },
      ));
  }

  #lay(page, lines) {
    const layer = Object.assign(document.createElement("div"), { className: "pdf-words" });
    for (const line of lines) {
      const words = line.map(([start, text, left, top, width, height]) => ({ start, text, left, top, width, height }));
      layer.appendChild(document.createElement("div")).append(...words.map((word, at) => this.#span(page, word, words[at + 1])));
    }
    delete page.element.dataset.problem;
    page.element.style.setProperty("--scale", page.element.clientWidth / page.width);
    page.element.append(layer);
    this.sizes.observe(page.element);
    this.pieces = this.pages.flatMap((each) => each.pieces);
    for (const { spans } of this.sentences.filter((each) => overlaps(each, page))) spans.sort((a, b) => a.dataset.at - b.dataset.at);
    this.onLoad(page);
  }

  #span(page, word, next) {
    let { start, text, left, width } = word;
    // It takes in the space after it, so that a highlight is one unbroken band.
    if (next && (start === null || next.start !== start + [...text].length)) {
      text += " ";
      const [after, before] = [next.left - left - width, left - next.left - next.width];
      if (after > 0 && after < 1.5 * word.height) width += after;
      else if (before > 0 && before < 1.5 * word.height) [left, width] = [left - before, width + before];
    }
    const span = Object.assign(document.createElement("span"), { textContent: text, dir: RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr" });
    span.style.transform = `matrix(${width / (ruler.measureText(text).width || 1)}, 0, 0, ${word.height / LINE}, ${left}, ${word.top})`;
    if (start === null) return span;
    const [units, sentence] = [[...text], this.#sentenceAt(start)];
    units.forEach((unit, at) => (this.units[start + at] = unit));
    this.units[start + units.length] ??= " ";
    Object.assign(span.dataset, { s: sentence.number, at: start });
    sentence.spans.push(span);
    page.pieces.push({ element: span, start, end: start + units.length, content: [...span.childNodes] });
    return span;
  }

  #sentenceAt(position) {
    let [low, high] = [0, this.sentences.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sentences[middle].end <= position) low = middle + 1;
      else high = middle;
    }
    return this.sentences[low];
  }
}

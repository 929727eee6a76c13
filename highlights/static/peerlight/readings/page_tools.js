// Zooming, going to a page, and changing between a PDF's two views without losing one's place.

const ZOOMS = [1, 1.5, 2, 3];

const tools = document.querySelector(".page-tools");
const article = document.querySelector(".pdf-pages");
const pages = [...document.querySelectorAll(".pdf-page")];
const numberOf = (page) => Number(page.id.slice("page-".length));
const readingLine = () => Math.max(tools.getBoundingClientRect().bottom, 0) + 40;
const currentPage = () => pages.find((page) => page.getBoundingClientRect().bottom > readingLine()) ?? pages.at(-1);
let zoom = 0;

// A browser picks among a picture's sizes by `sizes` alone, and takes no notice of a pinch.
function sharpen() {
  const sizes = `${Math.ceil(pages[0].clientWidth * visualViewport.scale)}px`;
  for (const page of pages) page.firstElementChild.sizes = sizes;
}

function changeZoom(step) {
  const page = currentPage();
  const before = page.getBoundingClientRect();
  const line = Math.max(readingLine(), before.top);
  zoom += step;
  article.style.setProperty("--zoom", ZOOMS[zoom]);
  const after = page.getBoundingClientRect();
  scrollBy(0, after.top + ((line - before.top) / before.height) * after.height - line);
  for (const button of tools.querySelectorAll("[data-zoom]")) button.disabled = !ZOOMS[zoom + Number(button.dataset.zoom)];
  sharpen();
}

tools.querySelector("[data-other-view]")?.addEventListener("click", ({ currentTarget: link }) => {
  const line = readingLine();
  const first = [...document.querySelectorAll("article [data-s]")].find((span) => span.getBoundingClientRect().top > line);
  link.hash = Number(first?.dataset.s) ? `s${first.dataset.s}` : "";
});

if (article) {
  const number = tools.querySelector("[data-page-number]");
  tools.querySelector("[data-page-controls]").hidden = false;
  tools.addEventListener("click", ({ target }) => target.dataset.zoom && changeZoom(Number(target.dataset.zoom)));
  visualViewport.addEventListener("resize", sharpen);
  number?.addEventListener("change", () => (pages.find((page) => numberOf(page) >= number.value) ?? pages.at(-1)).scrollIntoView());
  addEventListener("scroll", () => number && document.activeElement !== number && (number.value = numberOf(currentPage())), { passive: true });
}

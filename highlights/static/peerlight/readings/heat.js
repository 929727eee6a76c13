// The class's heat map, over a PDF's pages.

import { PagedText } from "./pages.js";

const marks = JSON.parse(document.getElementById("heat").textContent).map(([start, end, { class: colour, title }]) => ({ start, end, colour, title }));
const text = new PagedText(document.querySelector(".pdf-pages"));
text.onLoad = (page) => text.paint(marks, page);

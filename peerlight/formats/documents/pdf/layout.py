"""Lines and pictures to HTML: paragraphs, headings, lists, tables and figures."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import groupby, pairwise

from peerlight.formats.documents.images import data_address
from peerlight.formats.documents.pdf.extraction import LINE_END_HYPHEN, Line, Picture

BULLET = re.compile(r"[•◦▪■●○‣\uf0b7\uf0a7]\s*")
ITEM_LABEL = re.compile(r"(?:\d{1,2}[.)]|\(?[a-hA-H][.)]|Answer:)\s")
CAPTION = re.compile(r"(?:Figure|Fig\.|Table)\s*\d", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.?!:。？！][\"'”’)\]]*$")
BROKEN_WORD = re.compile(rf"(?<!\w)(\w*){LINE_END_HYPHEN} ?(\w*)")
LONGEST_HEADING = 150


class Layout:
    def __init__(self, lines: list[Line]) -> None:
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self.body_size = sizes.most_common(1)[0][0]
        self.heading_sizes = sorted((size for size in sizes if size >= 1.12 * self.body_size), reverse=True)
        body = [line for line in lines if line.size == self.body_size]
        # Measured where a sentence runs on, since only there is the step surely within a paragraph.
        steps = Counter(
            round((upper.baseline - lower.baseline) / self.body_size, 1)
            for upper, lower in pairwise(body)
            if upper.baseline > lower.baseline and not SENTENCE_END.search(upper.text) and lower.text[:1].islower()
        )
        self.line_spacing = steps.most_common(1)[0][0] if steps else 1.25
        widths = sorted(line.right - line.left for line in body)
        self.measure = widths[int(len(widths) * 0.9)]
        self.compounds = {word.casefold() for line in lines for word in re.findall(r"\b\w+-\w+", line.text)}

    def html(self, items: list[Line | Picture]) -> str:
        parts: list[str] = []
        figure_is_open = False
        for block in self._blocks(items):
            is_caption = figure_is_open and isinstance(block, list) and CAPTION.match(block[0].text)
            if isinstance(block, Picture):
                parts.append(f'<figure><img alt="" src="{data_address(block.data or b"")}"></figure>')
            elif is_caption:
                caption = f"<figcaption>{self._text(block)}</figcaption></figure>"
                parts[-1] = parts[-1].removesuffix("</figure>") + caption
            else:
                parts.append(self._block_html(block))
            figure_is_open = isinstance(block, Picture)
        return "".join(parts).replace("</ul><ul>", "")

    def _blocks(self, items: list[Line | Picture]) -> Iterator[list[Line] | Picture]:
        for is_picture, run in groupby(items, lambda item: isinstance(item, Picture)):
            if is_picture:
                yield from (item for item in run if isinstance(item, Picture))
                continue
            paragraph: list[Line] = []
            for _, group in groupby((item for item in run if isinstance(item, Line)), lambda line: len(line.cells)):
                lines = list(group)
                if _is_table(lines):
                    yield from filter(None, [paragraph, lines])
                    paragraph = []
                    continue
                for line in lines:
                    if paragraph and not self._continues(paragraph, line):
                        yield paragraph
                        paragraph = []
                    paragraph.append(line)
            if paragraph:
                yield paragraph

    def _continues(self, paragraph: list[Line], line: Line) -> bool:
        previous = paragraph[-1]
        has_ended = SENTENCE_END.search(previous.text) is not None
        runs_on = not has_ended and line.text[:1].islower()
        step = (previous.baseline - line.baseline) / max(line.size, previous.size)
        same_column = previous.page == line.page and step > -1
        if same_column and step < 0.7:
            return True  # on the same line
        if abs(line.size - previous.size) > 0.6 or BULLET.match(line.text):
            return False
        is_short = previous.right - previous.left < 0.7 * self.measure
        if ITEM_LABEL.match(line.text) and (has_ended or is_short):
            return False
        if line.is_bold != previous.is_bold and (is_short or has_ended) and not runs_on:
            return False
        if not same_column:
            return runs_on or not (has_ended or is_short)
        if step > self.line_spacing + (0.6 if runs_on else 0.25):
            return False
        is_indented = line.left - previous.left > 0.8 * line.size
        return runs_on or line.size in self.heading_sizes or not (is_short or (has_ended and is_indented))

    def _block_html(self, lines: list[Line]) -> str:
        if _is_table(lines):
            return "<table>" + "".join(_row_html(line) for line in lines) + "</table>"
        text, first = self._text(lines), lines[0]
        if bullet := BULLET.match(text):
            return f"<ul><li>{text[bullet.end() :]}</li></ul>"
        tag = "p"
        if len(text) <= LONGEST_HEADING and re.search(r"[^\W\d]{2}", text) and not text.endswith((".", ",")):
            if first.size in self.heading_sizes:
                tag = f"h{min(self.heading_sizes.index(first.size) + 1, 5)}"
            elif first.size >= self.body_size and all(line.is_bold for line in lines) and not CAPTION.match(text):
                tag = "h6"
        return f"<{tag}>{text}</{tag}>"

    def _text(self, lines: list[Line]) -> str:
        def mend(word: re.Match[str]) -> str:
            compound = f"{word[1]}-{word[2]}"
            return compound if compound.casefold() in self.compounds or not word[2].islower() else word[1] + word[2]

        return escape(BROKEN_WORD.sub(mend, " ".join(line.text for line in lines)))


def _is_table(lines: list[Line]) -> bool:
    columns = {len(line.cells) for line in lines}
    is_list = all(BULLET.match(line.text) or ITEM_LABEL.fullmatch(line.cells[0] + " ") for line in lines)
    return len(lines) > 1 and len(columns) == 1 and columns != {1} and not is_list


def _row_html(line: Line) -> str:
    tag = "th" if line.is_bold else "td"
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line.cells) + "</tr>"

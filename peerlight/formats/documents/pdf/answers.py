"""The parts of a PDF that seem to give an answer away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby, takewhile

from peerlight.formats.documents.exercises import answers as wording
from peerlight.formats.documents.pdf.blocks import Block
from peerlight.formats.documents.pdf.lines import Word, text_of_words
from peerlight.formats.documents.pdf.regions import EQUATION
from peerlight.formats.documents.pdf_model import Box, PdfChoice, SeemingAnswer

CHOICE = re.compile(r"\W{0,2}\(?[a-hA-H][.)] ")
NUMBERED = re.compile(r"(?:Q|Question |Exerci[sc]e |Problem )\d|\d{1,3}[.)]\s")
ONE_ANSWER = re.compile(r"(?:answer|réponse|solution)\W*\d*\W*$", re.IGNORECASE)
REACH = 8  # blocks between a task and its answer, or in an answer's working
KEY_REACH = 200  # blocks between the last task and a list of solutions
LONGEST_QUOTE = 90


@dataclass
class Answer:
    words: list[Word]
    blocks: list[Block] = field(default_factory=list)  # those that it takes up whole
    is_removed: bool = True
    context: str = ""  # to quote in place of a mere mark

    @property
    def summary(self) -> SeemingAnswer:
        first, quote = self.words[0], self.context or text_of_words(self.words[:LONGEST_QUOTE])
        return SeemingAnswer(
            f"{first.page}-{first.box.top:.0f}-{first.box.left:.0f}",
            first.page,
            quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE] + "…",
            self.is_removed,
        )

    @property
    def places(self) -> Iterator[tuple[int, Box]]:
        yield from (place for block in self.blocks for place in block.places)
        for (page, _), words in groupby(self.words, lambda word: (word.page, round(word.box.top))):
            yield page, Box.around(word.box for word in words)


def find_answers(blocks: list[Block], stamps: list[Word], choice: PdfChoice) -> list[Answer]:
    answers: list[Answer] = []
    taken: set[Block] = set()
    in_example = False
    for index, block in enumerate(blocks):
        if block in taken or not block.lines:
            continue
        text = block.text
        is_leaving = wording.PRACTICE.match(text) or (block.rank and not wording.PART_OF_EXAMPLE.match(text))
        in_example = bool(wording.EXAMPLE.match(text) or (in_example and not is_leaving and not CHOICE.match(text)))
        for answer in _answers_at(blocks, index):
            # A worked example is there to show its solution.
            answer.is_removed = choice.removals.get(answer.summary.id, not in_example)
            in_example = in_example and not wording.ANSWER.match(text)
            answers.append(answer)
            taken.update(answer.blocks)
    for answer in (Answer([stamp]) for stamp in stamps if wording.gives_answer(stamp.text)):
        answer.is_removed = choice.removals.get(answer.summary.id, True)
        answers.append(answer)
    return answers


def _answers_at(blocks: list[Block], index: int) -> Iterator[Answer]:
    block = blocks[index]
    if under := _under_heading(blocks, index):
        yield _whole([block, *under])
    elif block.region and block.region.kind != EQUATION and (column := _answer_column(block)):
        yield Answer(column)
    elif not block.region and _states_answer(block.text, blocks[max(0, index - REACH) : index]):
        yield _whole([block, *_working(blocks, index)])
    else:
        for paragraph in block.parts or [block]:
            for words in _answers_within(paragraph):
                yield Answer(words, context=paragraph.text if len(words) == 1 else "")


def _whole(blocks: list[Block]) -> Answer:
    return Answer([word for block in blocks for word in block.words], blocks)


def _states_answer(text: str, earlier: list[Block]) -> bool:
    label = wording.ANSWER.match(text)
    if not label and any(wording.sets_task(block.text) for block in earlier):
        label = wording.POSSIBLE_ANSWER.match(text)
    return bool(label and text[label.end() :].strip(" _.…") and not wording.is_blank_to_fill(text))


def _under_heading(blocks: list[Block], index: int) -> list[Block]:
    """What a line such as "Answer key" heads."""
    heading, text = blocks[index], blocks[index].text
    is_certain = wording.is_key_heading(text)
    if (
        heading.region
        or index + 1 == len(blocks)
        or not (is_certain or wording.POSSIBLE_KEY_HEADING.fullmatch(text[:120]))
    ):
        return []
    following = (blocks[at] for at in range(index + 1, len(blocks)))
    is_single, is_list = ONE_ANSWER.search(text), NUMBERED.match(blocks[index + 1].text)
    earlier = blocks[max(0, index - (REACH if is_single else KEY_REACH)) : index]
    if not is_certain and not ((is_single or is_list) and any(wording.sets_task(block.text) for block in earlier)):
        return []  # a chapter on solutions in water
    if is_single and not heading.rank:
        return list(takewhile(lambda block: not block.rank and not _asks(block), following))
    if heading.rank:
        return list(takewhile(lambda block: not 0 < block.rank <= heading.rank, following))
    return list(takewhile(lambda block: not block.rank, following))


def _working(blocks: list[Block], index: int) -> list[Block]:
    """The equations and remarks that carry an answer on. All of them, where the next question shows where they end."""
    following = blocks[index + 1 : index + 1 + REACH]
    run = list(takewhile(lambda block: not block.rank and not _asks(block), following))
    if len(run) < len(following) and NUMBERED.match(following[len(run)].text) and not following[len(run)].rank:
        return run
    return list(
        takewhile(
            lambda block: block.region.kind == EQUATION if block.region else wording.EXPLANATION.match(block.text), run
        )
    )


def _asks(block: Block) -> bool:
    return bool(NUMBERED.match(block.text) or "?" in block.text)


def _answer_column(table: Block) -> list[Word]:
    """The words under a heading such as "Answer", as far as the gap on either side of it."""
    header, *rows = table.lines
    edges = [-1e9, *(gap for gaps in header.gaps for gap in gaps), 1e9]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        cell = [word for word in header.words if left <= word.box.left < right]
        if cell and header.gaps and wording.is_key_heading(text_of_words(cell)):
            box = Box.around(word.box for word in cell)
            return [word for row in rows for word in _cell_under(box, row.words, row.gaps) if word.text.strip("_.…")]
    return []


def _cell_under(box: Box, words: list[Word], gaps: list[tuple[float, float]]) -> list[Word]:
    cells = [list(cell) for _, cell in groupby(words, lambda word: sum(gap[1] <= word.box.left for gap in gaps))]
    return [word for cell in cells if Box.around(each.box for each in cell).shares_columns(box) for word in cell]


def _answers_within(paragraph: Block) -> Iterator[list[Word]]:
    """An answer in brackets or after its question, or the mark on a choice."""
    text, words = paragraph.text, paragraph.words
    spans = [match.span() for match in wording.BRACKETED_ANSWER.finditer(text)]
    ends = list(accumulate(len(word.text) + word.follows_space for word in words))
    line_starts = {line.words[0] for line in paragraph.lines}
    labels = [match.end() for match in wording.TRAILING_ANSWER.finditer(text)]
    labels += [
        end - len(word.text) - 1
        for word, end in zip(words, ends, strict=True)
        # After a gap, or at the start of a line.
        if (word in line_starts or any(word.box.left == gap[1] for line in paragraph.lines for gap in line.gaps))
        and not word.text[0].islower()
    ]
    if stated := [start for start in labels if _states_answer(text[start:], [])]:
        spans = [*(span for span in spans if span[1] <= min(stated)), (min(stated), len(text))]
    elif CHOICE.match(text) and (mark := wording.KEY_MARK.search(text)):
        spans.append(mark.span())
    for start, end in spans:
        yield _words_between(paragraph, start, end)


def _words_between(paragraph: Block, start: int, end: int) -> list[Word]:
    """Positions count in its text. A word that is partly inside, as in "*B.", is cut in two."""
    found, position = [], -1
    for line in paragraph.lines:
        for word in list(line.words):
            first = position + word.follows_space
            position = first + len(word.text)
            if first < start < position:
                word, first = _cut(line.words, word, start - first), start
            if first < end < position:
                _cut(line.words, word, end - first)
            if start <= first < end:
                found.append(word)
    return found


def _cut(words: list[Word], word: Word, at: int) -> Word:
    """Returns the second part."""
    edge = word.box.left + word.box.width * at / len(word.text)
    rest = Word(word.text[at:], word.box._replace(left=edge), word.page, word.font, word.script, False)
    word.text, word.box = word.text[:at], word.box._replace(right=edge)
    words.insert(words.index(word) + 1, rest)
    return rest

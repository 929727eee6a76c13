"""A page as the lines that a person sees, each with its number or letter, whether that was typed or is a list's."""

import re
from dataclasses import dataclass
from itertools import pairwise

from peerlight.formats.documents import inline
from peerlight.formats.documents.exercises import answers
from peerlight.formats.documents.numerals import numeral
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, text_of

TYPED_LABEL = re.compile(
    r"\s*(?:(?:Q|Question|Exercise|Exercice|Problem)\s*(?P<named>\d{1,3})\s*[.):–-]?(?:\s+|$)"
    r"|(?P<star>\*\s*)?\(?(?:(?P<number>\d{1,3})|(?P<letter>[a-jA-J]))[.)](?:\s+|(?=[A-Z])(?![A-Z]\.)))"
)
ANSWER_CLASSES = re.compile(r"(?:^|[\s_-])(?:answers?|solutions?|answer-?key|r[ée]ponse|corrig[ée])(?:\s|$)", re.I)
BULLET = "•"


@dataclass(eq=False)
class Line:
    element: HtmlElement
    text: str  # after a typed label
    label: str  # a number, a small letter, BULLET or nothing
    label_length: int  # of the characters that were typed for it
    item: HtmlElement | None  # the list item that it lies in
    opens_item: bool
    is_starred: bool
    box: HtmlElement | None  # what marks it as an answer, such as a <details> that says "Show answer"
    is_gone: bool = False

    @property
    def is_heading(self) -> bool:
        return self.element.tag in HEADINGS

    @property
    def is_numbered(self) -> bool:
        return self.label.isdecimal()

    @property
    def has_words(self) -> bool:
        return bool(self.text.replace(inline.OBJECT, "").strip(" .,"))

    @property
    def is_emphasised(self) -> bool:
        plain = self.element.xpath(".//text()[not(ancestor::strong|ancestor::b|ancestor::mark|ancestor::u)]")
        return self.has_words and not TYPED_LABEL.sub("", "".join(plain) + " ").strip()


def lines_of(root: HtmlElement) -> list[Line]:
    """Call it between `wrap_loose_text` and `unwrap`. Exercises that are marked up as such are passed over."""
    boxes, labels = _answer_boxes(root), _list_labels(root)
    lines = []
    for paragraph in root.xpath(
        "(.//p|.//pre|.//h1|.//h2|.//h3|.//h4|.//h5|.//h6)"
        "[not(ancestor::*[@data-type='exercise' or @data-type='example'])]"
    ):
        item = next(paragraph.iterancestors("li"), None)
        box = next((each for each in (paragraph, *paragraph.iterancestors()) if each in boxes), None)
        for element in _divide(paragraph):
            if not (text := inline.characters(element)).strip():
                continue
            typed, listed = TYPED_LABEL.match(text), labels.pop(item, "")
            label = (typed["named"] or typed["number"] or typed["letter"].lower()) if typed else listed
            length, is_starred = (typed.end(), bool(typed["star"])) if typed else (0, False)
            words = " ".join(text[length:].split())
            lines.append(Line(element, words, label, length, item, bool(listed), is_starred, boxes.get(box)))
    return lines


def _divide(paragraph: HtmlElement) -> list[HtmlElement]:
    """At line breaks and before "Answer:", but only where it holds choices or an answer."""
    if paragraph.tag != "p":
        return [paragraph]
    text = inline.characters(paragraph)
    starts = [(line.start(), line[0]) for line in re.finditer(r"(?m)^.*\S.*", text)]
    labelled = [at for at, line in starts if TYPED_LABEL.match(line)]
    # A small letter after a line's end is more likely a sentence that was wrapped there.
    keyed = [at for at, line in starts if _may_answer(line) and not (at and line.lstrip()[0].islower())]
    keyed += [at for (_, above), (at, _) in pairwise(starts) if above[0].isupper() and answers.is_key_heading(above)]
    keyed += [match.end() for match in answers.TRAILING_ANSWER.finditer(text)]
    if keyed or answers.ANSWER.match(text_of(paragraph.getnext())):
        labelled += [at + offset for at, line in starts for offset in _further_choices(line)]
    has_choices = sum(bool(re.match(r"\s*\*?\s*\(?[abAB][.)]", text[at : at + 12])) for at in labelled) > 1
    if not keyed and not has_choices:
        return [paragraph]
    return inline.split(paragraph, sorted(at for at in {*labelled, *keyed} if text[:at].strip()))


def _further_choices(line: str) -> list[int]:
    """Where each but the first begins, in "A. Neon B. Iron C. Argon"."""
    labels = list(re.finditer(r"(?<!\S)\(?([a-jA-J])[.)]\s", line))
    letters = "".join(label[1] for label in labels)
    is_in_order = letters in "abcdefghij" or letters in "ABCDEFGHIJ"
    return [label.start() for label in labels[1:]] if is_in_order and TYPED_LABEL.match(line) else []


def _may_answer(line: str) -> bool:
    patterns = (answers.ANSWER, answers.POSSIBLE_ANSWER, answers.EXPLANATION)
    return any(pattern.match(line) for pattern in patterns) or answers.is_key_heading(line.strip())


def _list_labels(root: HtmlElement) -> dict[HtmlElement | None, str]:
    labels: dict[HtmlElement | None, str] = {}
    for holder in root.iter("ol", "ul"):
        number = 0
        for index, item in enumerate(holder.iterfind("li")):
            number = inline.item_number(item) if index == 0 or item.get("value") else number + 1
            labels[item] = BULLET if holder.tag == "ul" else numeral(number, holder.get("type", "1")).lower()
    return labels


def _answer_boxes(root: HtmlElement) -> dict[HtmlElement | None, HtmlElement]:
    """Each element that its markup calls an answer, and the first element of that answer."""
    boxes: dict[HtmlElement | None, HtmlElement] = {}
    for element in root.xpath(".//*[@class][not(ancestor::*[contains(@class, 'example')])]"):
        # A quiz's page gives the same class to each of its choices.
        is_choice = element.tag in ("li", "ol", "ul") or (element.getparent().tag == "li" and not element.xpath("../p"))
        if ANSWER_CLASSES.search(element.get("class")) and not is_choice and not element.xpath(".//h1|.//h2|.//input"):
            boxes[element] = element
    for label in root.xpath(".//details/summary | .//dl/dt | .//tr/*[1][count(../*) = 2]"):
        text = " ".join(inline.characters(label).split())
        is_hidden_solution = label.tag == "summary" and re.search(r"(?i)\b(?:answers?|solution|réponses?)\W*$", text)
        if answers.is_key_heading(text) or is_hidden_solution:
            parts = [label.getparent()] if label.tag == "summary" else [label, *label.xpath("following-sibling::*[1]")]
            boxes |= dict.fromkeys(parts, parts[0])
    return boxes

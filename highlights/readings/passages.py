"""Editing a reading a paragraph at a time, as plain words. What the teacher leaves alone keeps its markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from django.utils.translation import gettext as _
from lxml import etree
from lxml import html as lxml_html
from rapidfuzz.distance import Indel

from highlights.models import Reading
from peerlight.courses.errors import Refusal
from peerlight.courses.writes.basis import Conflict, basis_of
from peerlight.formats.documents import inline
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, HEADINGS, HtmlElement, inner_html, parse_html
from peerlight.formats.markup import render_plain, sanitise
from peerlight.formats.maths.linear import linearise
from peerlight.formats.maths.running_text import MATHS

DIGITS_AND_SIGNS = "0123456789+−"
SCRIPTS = {"sup": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "sub": "₀₁₂₃₄₅₆₇₈₉₊₋"}
WORD = re.compile(r"\w+| +|.", re.DOTALL)
TYPED = re.compile(rf"(?P<object>⟦[^⟦⟧]*⟧)|{MATHS.pattern}", re.DOTALL)
# Holds the place of new markup, until the passage is a string again.
SLOT = re.compile("\ufdd0([0-9]+)\ufdd1")


class _Unit(NamedTuple):
    """A word, a space, a sign, an equation or a picture."""

    text: str
    length: int = 0  # in `inline.characters`
    markup: str = ""


@dataclass(frozen=True)
class Passage:
    number: int
    element: HtmlElement

    @property
    def text(self) -> str:
        """Each equation and picture is between ⟦ and ⟧."""
        return "".join(unit.text for unit in _units(self.element)).strip()

    @property
    def basis(self) -> str:
        return basis_of({"text": self.text})

    @property
    def html(self) -> str:
        return sanitise(inner_html(self.element))


class Passages:
    """A reading's paragraphs, headings, list items, captions and cells, in order."""

    def __init__(self, reading: Reading) -> None:
        self.body = parse_html(f"<body>{reading.html}", reading.title)
        for sentence in self.body.xpath(".//span[@data-s]"):
            sentence.tag = "unwrapped"
        etree.strip_tags(self.body, "unwrapped")
        inline.wrap_loose_text(self.body)
        blocks = (each for each in self.body.iter("p", "pre", *HEADINGS) if inline.characters(each).strip())
        self.all = [Passage(number, element) for number, element in enumerate(blocks, 1)]

    def find(self, number: int, basis: str = "") -> Passage | None:
        """With its basis, it is found even if another edit has since given it another number."""
        at_number = self.all[number - 1] if 0 < number <= len(self.all) else None
        if not basis or (at_number and at_number.basis == basis):
            return at_number
        same = [passage for passage in self.all if passage.basis == basis]
        return same[0] if len(same) == 1 else at_number

    def edited(self, passage: Passage, text: str, basis: str = "") -> str:
        """The whole reading's sanitised HTML. It uses up this object. Raises `Conflict` or another `Refusal`."""
        text = SLOT.sub("", CONTROL_CHARACTERS.sub("", text.replace("\r\n", "\n"))).strip()
        if basis and basis != passage.basis and text != passage.text:
            raise Conflict({"text": passage.text}, {"text": text}, passage.basis)
        inserted: list[str] = []
        if text:
            _rewrite(passage, text, inserted)
        elif len(self.all) == 1:
            raise Refusal(_("A reading needs some text. Archive it if you no longer want it."))
        else:
            inline.remove_block(passage.element, self.body)
        return sanitise(SLOT.sub(lambda slot: inserted[int(slot[1])], self.html()))

    def html(self) -> str:
        inline.unwrap(self.body)
        return inner_html(self.body)


def _units(element: HtmlElement) -> list[_Unit]:
    shown, objects = "", []
    for piece in inline.pieces(element):
        if piece.text == inline.OBJECT and piece.part == "whole":
            objects.append(piece.element)
        text = piece.text if piece.part == "whole" or element.tag == "pre" else re.sub(r"[\n\t\r]", " ", piece.text)
        if script := _script(piece):
            text = text.translate(str.maketrans(DIGITS_AND_SIGNS + "-", SCRIPTS[script] + SCRIPTS[script][-1]))
        shown += text if piece.part == "whole" else text.replace(inline.OBJECT, " ")
    units: list[_Unit] = []
    for word in WORD.findall(shown) if element.tag == "pre" else re.findall(r" *\n *|\w+| +|.", shown):
        if word == inline.OBJECT:
            units.append(_object(objects.pop(0), units))
        else:
            is_spacing = element.tag != "pre" and not word.strip(" \n")
            units.append(_Unit((word.strip(" ") or " ") if is_spacing else word, len(word)))
    return units


def _script(piece: inline.Piece) -> str:
    around = [piece.element] if piece.part == "text" else []
    return next((each.tag for each in (*around, *piece.element.iterancestors()) if each.tag in SCRIPTS), "")


def _object(element: HtmlElement, earlier: list[_Unit]) -> _Unit:
    markup = lxml_html.tostring(element, encoding="unicode", with_tail=False)
    name = element.get("alt", "")[:60] or _("picture") if element.tag == "img" else linearise(markup)
    name = " ".join(name.replace("⟦", "[").replace("⟧", "]").split())
    while any(unit.text == f"⟦{name}⟧" and unit.markup != markup for unit in earlier):
        name += "′"
    return _Unit(f"⟦{name}⟧", 1, markup)


def _typed_units(text: str, old: list[_Unit]) -> list[_Unit]:
    """What looks like maths but was there already, such as a pair of prices, stays as it was."""
    before, objects = "".join(unit.text for unit in old), {unit.text: unit for unit in old if unit.markup}
    units: list[_Unit] = []
    position = 0
    while match := TYPED.search(text, position):
        units += map(_Unit, WORD.findall(text[position : match.start()]))
        position = match.end()
        if match[0] in objects:
            units.append(objects[match[0]])
        elif match[0] in before or "⟦" in match[0][1:]:
            units.append(_Unit(match[0][0]))
            position = match.start() + 1
        elif match["object"]:
            raise Refusal(
                _("%(part)s cannot be edited. Put it back, or delete it and type maths between dollar signs.")
                % {"part": match[0]}
            )
        else:
            units.append(_Unit(match[0], markup=render_plain(match[0])))
    return [*units, *map(_Unit, WORD.findall(text[position:]))]


def _rewrite(passage: Passage, text: str, inserted: list[str]) -> None:
    element = passage.element
    old = _units(element)
    new, starts = _typed_units(text, old), [0]
    for unit in old:
        starts.append(starts[-1] + unit.length)
    is_paragraph = element.tag == "p" and element.get(inline.LOOSE) is None
    for first, last, come in reversed(list(_changes(old, new))):
        gone, start, end, words = old[first:last], starts[first], starts[last], "".join(unit.text for unit in come)
        if any(unit.markup or (unit.text == "\n" and element.tag != "pre") for unit in come):
            markup = "".join(unit.markup or escape(unit.text).replace("\n", "<br>") for unit in come)
            inserted.append(re.sub(r"(?:<br>){2,}", "</p><p>", markup) if is_paragraph else markup)
            words = f"\ufdd0{len(inserted) - 1}\ufdd1"
        elif all(len(unit.text) == unit.length for unit in gone):
            # Only the letters that differ, since one word may be partly raised or in italics.
            was = "".join(unit.text for unit in gone)
            head = _shared(was, words)
            tail = _shared(was[head:][::-1], words[head:][::-1])
            start, end, words = start + head, end - tail, words[head : len(words) - tail]
        inline.splice(element, start, end, words)
    for piece in inline.pieces(element):
        if piece.part != "whole" and (script := _script(piece)):
            plain = piece.text.translate(str.maketrans(SCRIPTS[script], DIGITS_AND_SIGNS))
            setattr(piece.element, piece.part, plain)


def _changes(old: list[_Unit], new: list[_Unit]) -> Iterator[tuple[int, int, list[_Unit]]]:
    """Ranges of old units, each with what replaces it: word for word, and then whatever is left over."""
    at = new_at = 0
    for same in Indel.opcodes([unit.text for unit in old], [unit.text for unit in new]).as_matching_blocks():
        while at < same.a and new_at < same.b and "\n" not in new[new_at].text:
            yield at, at + 1, [new[new_at]]
            at, new_at = at + 1, new_at + 1
        if at < same.a or new_at < same.b:
            yield at, same.a, new[new_at : same.b]
        at, new_at = same.a + same.size, same.b + same.size


def _shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))

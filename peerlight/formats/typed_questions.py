"""Find the questions in lines that a person typed: a stem, lettered choices, and a star, an answer line or a key list.

This covers Aiken and Respondus's standard format. Parts are given as places in the lines, so that a caller whose lines
have formatting can keep it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

_STAR = r"[*∗✓✔]"
# Aiken's "A.text" needs no space. A small letter does, where it could be code such as a.sort() or an "e.g.".
CHOICE = re.compile(
    rf"\s*(?P<star>{_STAR} ?)?(?:(?P<capital>[A-Z])[.)](?![A-Z]\.)"
    r"|[(\[]?(?P<letter>[A-Za-z])(?:[.)\]](?=\s|$)|[.)](?=[A-Z\d][^(]*$)))\s*"
)
ANSWER = re.compile(
    r"\s*(?:(?:(?:the )?(?:correct|right) )?(?:answer|ans\.?|option|choice)(?: key)?|key|correct|(?:bonne )?r[ée]ponse"
    r"(?: correcte)?|rép\.?)(?:\s*[:：]|\s+(?:is:?|[-–=])(?=\s+\(?[A-Z]\)?\.?\s*$))\s*",
    re.IGNORECASE,
)
NUMBER = re.compile(
    r"\s*(?:(?:question|q)\s*(\d{1,5})\s*(?:[.):–-]|$)|\(?(\d{1,5})(?:[.)](?=\s|$|(?-i:[A-Z][a-z]))|\s-(?=\s(?-i:[A-Z][a-z]))))\s*",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(
    r"\s*(?:(?:explanation|(?:general )?feedback|rationale|solution|reason|why|comment|explication|rétroaction"
    r"|justification|commentaire)\s*:|(?P<sign>[~@])(?=\s))\s*",
    re.IGNORECASE,
)
_DETAIL = re.compile(
    r"\s*(title|titre|type|points?|pts|diff?|difficulty|ref|reference|obj|objective|top|topic|tags?|category|msc|nat"
    r"|sta|loc|hint|bloom|page ref|skill|section|learning objective)\s*:\s*",
    re.IGNORECASE,
)
_LEADING_DETAILS = ("title", "titre", "type")
_NEXT_DETAIL = re.compile(r"\s(?:PTS|DIF|REF|OBJ|TOP|MSC|NAT|STA|KEY|LOC):")
KEY_HEADING = re.compile(
    r"\s*(?:answers|answer (?:key|list|section|sheet)|key|solutions|réponses|corrigé)\s*(?::\s*|$)", re.IGNORECASE
)
_KEY_ENTRY = re.compile(r"(?:^|(?<=[\s,;]))(\d{1,5})\s*[.):–-]?\s*\(?([A-Za-z]|true|false)\)?\.?(?=[\s,;]|$)", re.I)
_INNER_LABEL = re.compile(rf"(?<=\s)(?:{_STAR} ?)?\(?([A-Za-z])[.)]\s+(?=\S)")
_SAID_CORRECT = re.compile(r"(?:[✓✔]|[(\[](?:correct(?: answer)?|bonne réponse)[)\]])\s*$", re.IGNORECASE)
_ODD_LABEL = re.compile(rf"(\s*{_STAR}?[A-Ha-h])(:| ?[-–])(?=\s)")
_TRUTH = re.compile(rf"\s*({_STAR} ?)?(true|false|vrai|faux)\s*", re.IGNORECASE)
_FENCE = re.compile(r"\s*```")


class Span(NamedTuple):
    line: int  # from 0
    start: int
    end: int

    def of(self, lines: Sequence[str]) -> str:
        return lines[self.line][self.start : self.end]


@dataclass
class TypedChoice:
    letter: str  # in lower case
    text: list[Span]
    is_starred: bool = False
    feedback: list[Span] = field(default_factory=list)


@dataclass
class TypedQuestion:
    """One with no choices, no answer and no number is only text that stands between questions."""

    first_line: int
    last_line: int
    number: int | None = None
    stem: list[Span] = field(default_factory=list)
    choices: list[TypedChoice] = field(default_factory=list)
    # From its answer lines and the key list. `keys.meanings_of` says what each can mean.
    answers: list[Span] = field(default_factory=list)
    explanation: list[Span] = field(default_factory=list)
    if_wrong: list[Span] = field(default_factory=list)
    # Such as "title", "type" and "points".
    details: dict[str, str] = field(default_factory=dict)
    # A line of it may hold further choices, or only initials.
    may_hide_choices: bool = False
    # The key list has its number, but so has another question.
    shares_number: bool = False

    @property
    def is_question(self) -> bool:
        return bool(self.choices or self.answers or self.number is not None)


def find_questions(lines: Sequence[str]) -> list[TypedQuestion]:
    """In order, with the text between them. An empty line stands between paragraphs."""
    if not any(_letter(line) == "b" for line in lines):  # or "A:" and "B:" are more likely speakers in a stem
        lines = [_with_usual_label(line) for line in lines]
    return _Finder(lines).find()


def _with_usual_label(line: str) -> str:
    """Of the same length, so that places in it hold."""
    return odd[1] + ".".ljust(len(odd[2])) + line[odd.end() :] if (odd := _ODD_LABEL.match(line)) else line


class _Finder:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.found: list[TypedQuestion] = []
        self.unlisted = 0  # how many of them came before the last key list
        self.details: dict[str, str] = {}  # for the question to come
        self.prose: list[Span] | None = None  # the explanation or feedback that may go on
        self.statement = 0  # the last number of a list inside the stem
        self.doubtful: set[int] = set()
        self.fenced = set(_fenced(lines))
        self.pieces = list(self._pieces())
        self.texts = [("" if piece.line in self.fenced else piece.of(lines)) for piece in self.pieces] + [""]
        self.letters = [_letter(text) for text in self.texts]
        # For each piece, the first one after it that is more than running text.
        self.landmarks = [len(self.pieces)] * len(self.pieces)
        for index in range(len(self.pieces) - 2, -1, -1):
            text = self.texts[index + 1]
            is_landmark = self.letters[index + 1] or ANSWER.match(text) or NUMBER.match(text)
            self.landmarks[index] = index + 1 if is_landmark else self.landmarks[index + 1]

    def find(self) -> list[TypedQuestion]:
        index = 0
        while index < len(self.pieces):
            if (after := self._take_key_list(index)) == index:
                self._take(index)
            index = max(after, index + 1)
        return self.found

    def _pieces(self) -> Iterator[Span]:
        """The filled lines, cut where one holds several choices."""
        filled = [number for number, line in enumerate(self.lines) if line.strip()]
        cuts: dict[int, list[int]] = {}
        for at, number in enumerate(filled):
            line = self.lines[number]
            if number not in self.fenced and number not in cuts:
                if _letter(line) == "a":
                    cuts |= self._cuts_in_choices(filled[at : at + 26])
                elif NUMBER.match(line):
                    cuts[number] = _cuts_in_stem(line, "".join(self.lines[each] for each in filled[at + 1 : at + 2]))
            for start, end in pairwise([0, *cuts.get(number, ()), len(line.rstrip())]):
                yield Span(number, start, end)

    def _cuts_in_choices(self, following: list[int]) -> dict[int, list[int]]:
        rows = following[:1]
        for number in following[1:]:
            if _letter(self.lines[number]) in ("", "a"):
                break
            rows.append(number)
        firsts = [_letter(self.lines[number]) for number in rows]
        inner = {number: _inner_labels(self.lines[number], firsts) for number in rows}
        spaced = {number: [each for each in labels if _is_set_apart(each)] for number, labels in inner.items()}
        for labels in (spaced, inner):
            letters = [
                letter
                for first, row in zip(firsts, rows, strict=True)
                for letter in (first, *(each[1].lower() for each in labels[row]))
            ]
            if not labels[rows[0]] or "".join(sorted(letters)) != ascii_lowercase[: len(letters)]:
                continue
            # "A. John C. Calhoun" above "B. Franklin D. Roosevelt"
            if labels is spaced or letters == sorted(letters) or not labels[rows[0]][0][0].rstrip()[-2:].istitle():
                return {number: [each.start() for each in labels[number]] for number in rows}
            self.doubtful.add(rows[0])
        if any(spaced.values()):
            self.doubtful.add(rows[0])
        return {}

    def _take_key_list(self, start: int) -> int:
        """Gives each question the answer that a list such as "1. B  2. C" has for it. Returns where the list ends."""
        heading = KEY_HEADING.match(self.texts[start])
        entries: list[tuple[int, Span]] = []
        index = start
        may_be_list = self.found and (heading or self._is_closed(self.found[-1]))
        while may_be_list and index < len(self.pieces):
            skipped = heading.end() if heading and index == start else 0
            listed = self._key_entries(index, skipped, is_announced=bool(heading))
            if not listed and not (heading and index == start and skipped == len(self.texts[start])):
                break
            entries += listed
            index += 1
        if not entries:
            return start
        questions = [each for each in self.found[self.unlisted :] if each.number is not None]
        counts = Counter(each.number for each in questions)
        by_number = {each.number: each for each in questions}
        for number, answer in entries:
            if counts[number] == 1:
                by_number[number].answers.append(answer)
        for question in questions:
            question.shares_number = counts[question.number] > 1
        self.unlisted, self.prose = len(self.found), None
        return index

    def _key_entries(self, index: int, skipped: int, is_announced: bool) -> list[tuple[int, Span]]:
        text, (line, start, end) = self.texts[index][skipped:], self.pieces[index]
        start += skipped
        if text[:1] and not _KEY_ENTRY.sub("", text).strip(" \t,;"):
            return [
                (int(each[1]), Span(line, start + each.start(2), start + each.end(2)))
                for each in _KEY_ENTRY.finditer(text)
            ]
        if is_announced and (number := NUMBER.match(text)) and self.letters[self.landmarks[index]] != "a":
            label = ANSWER.match(text, number.end()) or number
            return [(int(number[1] or number[2]), self._answer(Span(line, start + label.end(), end)))]
        return []

    def _answer(self, span: Span) -> Span:
        """Without the "PTS: 1" that publishers' banks put after it."""
        more = _NEXT_DETAIL.search(span.of(self.lines))
        return span._replace(end=span.start + more.start()) if more else span

    def _is_closed(self, question: TypedQuestion) -> bool:
        return bool(question.choices or question.answers)

    def _take(self, index: int) -> None:
        text, piece = self.texts[index], self.pieces[index]
        current = self.found[-1] if len(self.found) > self.unlisted else None
        is_closed = current is None or self._is_closed(current)

        def after(label: re.Match[str]) -> Span:
            return piece._replace(start=piece.start + label.end())

        if (label := _DETAIL.match(text)) and self._take_detail(label, current):
            return
        if current and (label := CHOICE.match(text)) and self._is_choice(index, current):
            rest, said = after(label), _SAID_CORRECT.search(text, max(label.end() + 1, len(text) - 30))
            rest = rest._replace(end=piece.start + said.start()) if said else rest
            current.choices.append(TypedChoice(self.letters[index], [rest], bool(label["star"] or said)))
            current.may_hide_choices |= piece.line in self.doubtful
            self.prose = None
        elif current and (label := _TRUTH.fullmatch(text)) and self._is_truth_choice(index, current):
            word = piece._replace(start=piece.start + label.start(2))
            current.choices.append(TypedChoice("ab"[len(current.choices)], [word], bool(label[1])))
        elif current and (label := ANSWER.match(text)) and self._is_answer(index, label, current):
            current.answers.append(self._answer(after(label)))
            self.prose = None
        elif current and current.answers and not current.answers[-1].of(self.lines):
            current.answers[-1] = piece
        elif current and (label := _EXPLANATION.match(text)) and (is_closed or self._is_early_feedback(label, index)):
            self.prose = current.explanation
            if label["sign"] and current.choices and not current.answers:
                self.prose = current.choices[-1].feedback
            elif label["sign"] == "@":
                self.prose = current.if_wrong
            self.prose.append(after(label))
        elif (label := NUMBER.match(text)) and not self._is_statement(index, label, current):
            current = self._start(after(label), int(label[1] or label[2]))
        elif current and (spans := self._continued(index, current)) is not None:
            spans.append(piece)
        else:
            current = self._start(piece, None)
        current.last_line = piece.line

    def _start(self, stem: Span, number: int | None) -> TypedQuestion:
        self.found.append(TypedQuestion(stem.line, stem.line, number, [stem], details=self.details))
        self.details, self.prose, self.statement = {}, None, 0
        return self.found[-1]

    def _take_detail(self, label: re.Match[str], current: TypedQuestion | None) -> bool:
        name, value = label[1].lower(), label.string[label.end() :]
        is_in_stem = current is not None and not self._is_closed(current)
        if (
            (name == "type" and len(value) <= 3)
            or (name in _LEADING_DETAILS and not (current and is_in_stem and current.number))
            or self.details
            or (current is None and name.startswith("point"))
        ):
            self.details[name] = value
        elif current and not is_in_stem:
            current.details[name] = _NEXT_DETAIL.split(value)[0]
        else:
            return False
        self.prose = None
        return True

    def _is_choice(self, index: int, current: TypedQuestion) -> bool:
        """A stem may itself start like a choice, as "E. coli is…" and "A. Einstein said…" do."""
        letter, following = self.letters[index], self.letters[index + 1]
        if not current.choices:
            is_keyed_early = any(
                span.line == current.last_line and span.end - span.start == 1 for span in current.answers
            )
            return letter == "a" and following != "a" and (not current.answers or is_keyed_early)
        if current.answers and current.answers[-1].line > current.choices[0].text[0].line:
            return False
        return following != "a" or ord(letter) == ord(current.choices[-1].letter) + 1

    def _is_truth_choice(self, index: int, current: TypedQuestion) -> bool:
        """True and False often stand with no letters. Before lettered choices, they are a program's output."""
        if current.choices:
            return len(current.choices) == 1 and bool(_TRUTH.fullmatch(self.texts[index - 1]))
        is_last = not _TRUTH.fullmatch(self.texts[min(index + 2, len(self.pieces))])
        is_pair = is_last and _TRUTH.fullmatch(self.texts[index + 1]) and not current.answers
        return bool(is_pair and self.letters[self.landmarks[index]] != "a")

    def _is_answer(self, index: int, label: re.Match[str], current: TypedQuestion) -> bool:
        """In a stem, "Key: x is in metres" is not one."""
        is_plainly_one = re.search("ans|r[ée]p", label[0], re.IGNORECASE) or len(label.string) - label.end() == 1
        return bool(current.choices or is_plainly_one or self.letters[self.landmarks[index]] != "a")

    def _is_early_feedback(self, label: re.Match[str], index: int) -> bool:
        """Respondus puts feedback for the whole question before the choices."""
        return bool(label["sign"]) and self.letters[self.landmarks[index]] == "a"

    def _is_statement(self, index: int, label: re.Match[str], current: TypedQuestion | None) -> bool:
        """Whether a numbered line is part of a list inside a stem or an explanation."""
        if current is None or label[1]:
            return False
        number, ahead = int(label[2]), self.landmarks[index]
        if self._is_closed(current):
            is_next = current.number is not None and number == current.number + 1
            leads_to_answer = self.letters[ahead] == "a" or ANSWER.match(self.texts[ahead])
            goes_on = self.prose is not None and not leads_to_answer and (number == 1 or not is_next or self.statement)
            self.statement = number if goes_on else 0
            return bool(goes_on)
        following = NUMBER.match(self.texts[ahead])
        starts_list = number == 1 and following is not None and following[2] == "2"
        if starts_list or (self.statement and number == self.statement + 1):
            self.statement = number
            return True
        return current.number is not None and _indent(label.string) > _indent(self.lines[current.first_line]) + 1

    def _continued(self, index: int, current: TypedQuestion) -> list[Span] | None:
        """The part that a line of running text belongs to, or None where it starts something else."""
        piece, ahead = self.pieces[index], self.landmarks[index]
        touches = bool(self.lines[piece.line - 1].strip())
        if not self._is_closed(current):
            return current.stem if self.prose is None else self.prose
        if self.letters[ahead] == "a" or (current.answers and ANSWER.match(self.texts[ahead])):
            # The next stem is on its way, with no number to mark its start.
            between = self.lines[piece.line : min(self.pieces[ahead].line - 1, piece.line + 50)]
            if not touches or all(map(str.strip, between)) or piece.of(self.lines).endswith((":", "?")):
                return None
            return self.prose or (current.explanation if current.answers else current.choices[-1].text)
        if self.prose is not None:
            return self.prose if touches or not self.prose[-1].of(self.lines) else None
        if current.answers:
            return None
        text = piece.of(self.lines)
        is_wrapped = touches and (text[0].isspace() or text[0].islower() or piece.line in self.fenced)
        is_enclosed = self.letters[ahead] or (touches and ANSWER.match(self.texts[ahead]))
        last = current.choices[-1].text
        return last if is_wrapped or is_enclosed or not last[-1].of(self.lines) else None


def _fenced(lines: Sequence[str]) -> Iterator[int]:
    fences = [number for number, line in enumerate(lines) if _FENCE.match(line)]
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        yield from range(opening, closing + 1)


def _letter(text: str) -> str:
    return (label["capital"] or label["letter"]).lower() if (label := CHOICE.match(text)) else ""


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _inner_labels(line: str, taken: Sequence[str]) -> list[re.Match[str]]:
    """Those after the first choice's text that are written like its label."""
    first = CHOICE.match(line)
    assert first
    style = first[0].rstrip()[-2:]
    return [
        label
        for label in _INNER_LABEL.finditer(line, first.end() + 1)
        if label[1].lower() not in taken and label[1].isupper() == style.isupper() and label[0].rstrip()[-1] == style[1]
    ]


def _is_set_apart(label: re.Match[str]) -> bool:
    before = label.string[label.start() - 2 : label.start()]
    return before.isspace() or before.endswith("\t")


def _cuts_in_stem(line: str, following: str) -> list[int]:
    """For "1. Which? a) x b) y". With no key beside them, those are more likely the parts of an exercise."""
    labels = list(_INNER_LABEL.finditer(line))
    letters = "".join(label[1].lower() for label in labels)
    is_keyed = ANSWER.match(following) or any(re.match(_STAR, label[0]) for label in labels)
    return (
        [label.start() for label in labels] if is_keyed and letters[1:] and ascii_lowercase.startswith(letters) else []
    )

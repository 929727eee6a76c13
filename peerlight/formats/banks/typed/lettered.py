"""Questions with lettered choices and a star, an answer line or a key list. Aiken and Respondus's format are two."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

from peerlight.formats.banks import reasons
from peerlight.formats.banks.code import divide_at_code
from peerlight.formats.banks.key_habits import KeyHabits
from peerlight.formats.banks.reading import Answer, Reading, marked, true_or_false
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.keys import meanings_of, truth_of
from peerlight.formats.typed_questions import CHOICE, Span, TypedChoice, TypedQuestion, find_questions
from peerlight.formats.wording import gettext, gettext_noop

AIKEN_KEY = re.compile(r"\s*ANSWER: *[A-Z]\s*$")
# Respondus's codes.
OTHER_TYPES = {
    "E": gettext_noop("essay"),
    "S": gettext_noop("short answer"),
    "MT": gettext_noop("matching"),
    "ORD": gettext_noop("ordering"),
    **dict.fromkeys(("F", "FMB", "JUM"), gettext_noop("fill in the blanks")),
}
_FOR_QUESTIONS = re.compile(r"questions (\d+) ?(?:[-–&]|to|through|and|à|et) ?(\d+)", re.IGNORECASE)
_BOLD_LABEL = re.compile(
    r"^(?:#+ )?\*\*(?:\d+[.)]|question \d|(?:correct )?answer|réponse)|^#+ (?:\d+\.|question \d)", re.I | re.M
)
_MARKDOWN = re.compile(
    r"\*\*(?=[^\s*])([^*\n]*[^\s*])\*\*|^#+ (?=\**(?:\d+\.|(?i:question|answer)))|^ *- (?=\**[A-Ha-h][.)] )|^-{3,}$",
    re.M,
)


def typed_lines(text: str) -> list[str]:
    """Where the labels themselves are in Markdown, its marks are not part of any text."""
    return (_MARKDOWN.sub(lambda mark: mark[1] or "", text) if _BOLD_LABEL.search(text) else text).split("\n")


class TypedText:
    """Plain lines. A subclass has lines with formatting."""

    def __init__(self, lines: Sequence[str], reading: Reading) -> None:
        self.lines, self.reading = lines, reading
        self.found = find_questions(lines)

    @property
    def has_questions(self) -> bool:
        return any(len(each.choices) > 1 or (each.answers and each.stem) for each in self.found)

    @property
    def is_aiken(self) -> bool:
        keys = [self.lines[span.line] for each in self.found for span in each.answers]
        return bool(keys) and all(map(AIKEN_KEY.match, keys))

    def line_number(self, index: int) -> int | None:
        return index + 1

    def headings_over(self, index: int) -> list[str]:
        return []

    def standing_out(self, choices: Sequence[TypedChoice]) -> TypedChoice | None:
        """The one choice that is formatted unlike the others."""
        return None

    def plain(self, spans: Sequence[Span]) -> str:
        """With its indentation, and its empty lines."""
        parts = [span.of(self.lines).rstrip() for span in spans]
        if len(spans) > 1 and all(part[: spans[0].start].isspace() for part in parts[1:]):
            parts[0] = " " * spans[0].start + parts[0]
        gaps = ["\n" * min(2, max(1, span.line - before.line)) for before, span in pairwise(spans)]
        return "".join(gap + part for gap, part in zip(["", *gaps], parts, strict=False))

    def markdown(self, spans: Sequence[Span], *, is_choice: bool = False, is_subdued: bool = False) -> str:
        text = self.plain(spans)
        is_wrapped = is_choice and not divide_at_code(text)[1] and not re.search(r"\n\s*[^\sa-z]", text)
        return self.reading.text(" ".join(text.split()) if is_wrapped else text, "plain")

    def read(self) -> None:
        habits = KeyHabits([self._key_and_choices(each, each.answers[0]) for each in self.found if each.answers])
        passage: list[Span] = []
        served, since = range(0), 0
        for question in self.reading.each(self.found):
            opening = self.plain(question.stem).strip()
            line, banks = self.line_number(question.first_line), self.headings_over(question.first_line)
            name = f"#{question.number}" if line is None and question.number else ""
            with self.reading.question(line, opening, name, banks=banks):
                if question.is_question:
                    self._note_literal(question, since)
                    since = 1 + max([question.answers[0].line] if question.answers else [question.last_line])
                    self._add(question, passage if question.number in served else [], habits)
                elif numbers := _FOR_QUESTIONS.search(opening[:300]):
                    passage, served = question.stem, range(int(numbers[1][:5]), int(numbers[2][:5]) + 1)
                else:
                    self.reading.warn(reasons.STRAY_TEXT)

    def _note_literal(self, question: TypedQuestion, since: int) -> None:
        """Aiken to the letter: all since the last answer line is the stem, and each line is one choice."""
        if question.choices and question.answers:
            start = question.choices[0].text[0].line
            rows = filter(str.strip, self.lines[start : question.answers[0].line])
            choices = [row[label.end() :] if (label := CHOICE.match(row)) else row for row in rows]
            stem = "\n".join(self.lines[since:start])
            self.reading.literally(stem, "", *choices, key_may_differ=len(choices) < len(question.choices))

    def _key_and_choices(self, question: TypedQuestion, answer: Span) -> tuple[str, dict[str, str]]:
        return answer.of(self.lines).strip(), {each.letter: self.plain(each.text).strip() for each in question.choices}

    def _add(self, question: TypedQuestion, passage: list[Span], habits: KeyHabits) -> None:
        _check_type(question)
        choices = sorted(question.choices, key=lambda choice: choice.letter)
        comments: list[Span] = []
        if choices:
            key = self._key(question, habits, comments)
            if (odd_one := self.standing_out(choices)) and odd_one.letter != key:
                odd_one = None
            if odd_one:
                self.reading.warn(reasons.KEY_STOOD_OUT)
            answers = [
                Answer(
                    self.markdown(choice.text, is_choice=True, is_subdued=choice is odd_one),
                    choice.letter == key,
                    self.markdown(choice.feedback),
                )
                for choice in choices
            ]
        else:
            answers = self._true_or_false(question)
        if question.may_hide_choices:
            self.reading.warn(reasons.CHOICES_ON_ONE_LINE)
        if not ascii_lowercase.startswith("".join(choice.letter for choice in choices)):
            self.reading.warn(reasons.LETTER_MISSING)
        if question.details.get("hint"):
            self.reading.warn(reasons.HINTS_LEFT_OUT)
        details = question.details
        self.reading.add(
            "\n\n".join(filter(None, [self.markdown(passage), self.markdown(question.stem)])),
            answers,
            [*map(self.markdown, (comments, question.explanation)), marked("✗", self.markdown(question.if_wrong))],
            label=details.get("title") or details.get("titre", ""),
            tags=re.split(
                "[,;]", ",".join(details.get(name, "") for name in ("tags", "tag", "topic", "top", "category"))
            ),
        )

    def _true_or_false(self, question: TypedQuestion) -> list[Answer]:
        truths = {truth_of(answer.of(self.lines).strip()) for answer in question.answers}
        if len(truths) == 1 and (truth := truths.pop()) is not None:
            return true_or_false(truth)
        raise Unusable(reasons.NO_CHOICES)

    def _key(self, question: TypedQuestion, habits: KeyHabits, comments: list[Span]) -> str:
        letters = [choice.letter for choice in question.choices]
        if len(letters) < 2:
            raise Unusable(reasons.TOO_FEW_CHOICES)
        if len(set(letters)) < len(letters):
            raise Unusable(reasons.LETTERS_OUT_OF_ORDER)
        keys = {choice.letter for choice in question.choices if choice.is_starred}
        if len(keys) > 1:
            raise Unusable(reasons.SEVERAL_CORRECT)
        for answer in question.answers:
            key, texts = self._key_and_choices(question, answer)
            meanings = meanings_of(key, texts)
            if keys & meanings.letters:
                pass
            elif meanings.by_letter and AIKEN_KEY.match(self.lines[answer.line]):  # where it is always a letter
                keys.add(meanings.by_letter)
                if len(meanings.letters) > 1:
                    self.reading.warn(reasons.KEY_AS_LETTER, key)
            else:
                keys.add(habits.letter_for(key, texts, self.reading))
            if meanings.comment:
                comments.append(answer._replace(start=answer.start + answer.of(self.lines).rindex(meanings.comment)))
        if len(keys) > 1:
            raise Unusable(reasons.KEYS_DISAGREE, ", ".join(sorted(keys)).upper())
        return keys.pop() if keys else self._loosely_starred(question)

    def _loosely_starred(self, question: TypedQuestion) -> str:
        """A star before or after one choice's text, which could also be a pointer's or a product's."""
        starred = [each for each in question.choices if "*" in self.plain(each.text)]
        if (
            len(starred) == 1
            and (text := self.plain(starred[0].text).strip()).count("*") == 1
            and "*" in text[0] + text[-1]
        ):
            spans, at = starred[0].text, -text.endswith("*")
            star = spans[at].start + spans[at].of(self.lines).index("*")
            spans[at] = spans[at]._replace(end=star) if at else spans[at]._replace(start=star + 1)
            self.reading.warn(reasons.STAR_IN_TEXT, text)
            return starred[0].letter
        if question.shares_number:
            raise Unusable(reasons.NUMBER_SHARED)
        raise Unusable(reasons.KEY_BY_LOOKS if self.standing_out(question.choices) else reasons.NO_ANSWER_LINE)


def _check_type(question: TypedQuestion) -> None:
    kind = question.details.get("type", "").strip().upper()
    if kind in ("MA", "MR", "MS"):
        raise Unusable(reasons.SELECT_ALL)
    if kind in OTHER_TYPES:
        raise Unusable(reasons.OTHER_TYPE, gettext(OTHER_TYPES[kind]))

"""Which choice a key names, where a file gives it as a letter, a text or a number. Nothing is guessed."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Reading
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.keys import meanings_of, names_several

Choices = Mapping[str, str]

# How many clear keys, all written one way, settle a doubtful one in the same file.
ENOUGH = 3
_NUMBER = re.compile(r"((?:choice|option|answer|choix|réponse) ?)?(\d{1,2})(?:[.,]0+)?", re.IGNORECASE)


class KeyHabits:
    """`first_number` is that of the first choice, where headings give it. Some formats have only numbers for keys."""

    def __init__(
        self, keys: Sequence[tuple[str, Choices]], first_number: int | None = None, only_numbers: bool = False
    ) -> None:
        self.only_numbers = only_numbers
        ways = [(_ways(key, choices), key, choices) for key, choices in keys]
        clear = Counter(next(iter(each)) for each, _, _ in ways if len(each) == 1)
        self.habit = next(iter(clear)) if len(clear) == 1 and clear.total() >= ENOUGH else ""
        numbers = [(_number(key), _count(choices)) for each, key, choices in ways if each == {"number"}]
        has_zero, has_last = any(n == 0 for n, _ in numbers), any(n == count for n, count in numbers)
        self.has_zero = has_zero
        if only_numbers or first_number == 0:
            self.first_numbers = {first_number or 0}
        elif has_zero:  # which may also stand for "none", unless the other numbers fit
            fits = first_number is None and not has_last and len(numbers) > ENOUGH
            self.first_numbers = {0} if fits else {0, 1}
        else:
            self.first_numbers = {1} if has_last or first_number else {0, 1}
        self.is_from_zero_unsaid = self.first_numbers == {0} and first_number is None

    def letter_for(self, key: str, choices: Choices, reading: Reading) -> str:
        meanings, number = meanings_of(key, choices), _number(key)
        places = {chr(ord("a") + number - first) for first in self.first_numbers} if number is not None else set()
        found = {"letter": {meanings.by_letter} - {""}, "text": set(meanings.by_text), "number": places}
        if (
            not self.has_zero
            and number
            and meanings.by_text == (chr(ord("a") + number - 1),)
            and 1 in self.first_numbers
        ):
            found["number"] = found["text"]  # the choices are 1, 2, 3…
        ways = {"number"} if self.only_numbers and places else _ways(key, choices)
        letters = set().union(*(found[way] for way in ways))
        if len(ways) > 1 and len(letters) > 1 and self.habit in ways and not meanings.comment:
            ways, letters = {self.habit}, found[self.habit]
            reading.warn(reasons.KEY_LIKE_OTHERS, key)
        if len(letters) > 1:
            is_numbered = "number" in ways
            reason = reasons.ZERO_OR_ONE if ways == {"number"} else reasons.NUMBER_OR_TEXT
            raise Unusable(reason if is_numbered else reasons.AMBIGUOUS_KEY, key)
        if not letters & choices.keys():
            several = reasons.SEVERAL_CORRECT if self.only_numbers else reasons.SELECT_ALL
            raise Unusable(several if names_several(key) else reasons.UNKNOWN_KEY, key)
        if ways == {"number"} and self.is_from_zero_unsaid:
            reading.warn(reasons.COUNTED_FROM_ZERO)
        if self.is_from_zero_unsaid or len(_ways(key, choices)) > 1:
            reading.origin.key_may_differ = True
        return letters.pop()


def _ways(key: str, choices: Choices) -> set[str]:
    meanings, number = meanings_of(key, choices), _number(key)
    is_place = number is not None and number <= _count(choices)
    ways = {"letter": meanings.by_letter, "text": meanings.by_text, "number": is_place}
    return {way for way, fits in ways.items() if fits}


def _number(key: str) -> int | None:
    return int(number[2]) if (number := _NUMBER.fullmatch(key)) else None


def _count(choices: Choices) -> int:
    return ord(max(choices, default="a")) - ord("a") + 1

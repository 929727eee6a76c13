"""Exercises that are only typed: a stem, its choices, and "Answer: B" below them or in an answer key further on.

Those with one key are marked up for `take_questions`. Every other answer is removed.
"""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from string import ascii_lowercase

from peerlight.formats.documents import inline
from peerlight.formats.documents.exercises import answers
from peerlight.formats.documents.exercises.lines import Line, lines_of
from peerlight.formats.documents.exercises.questions import why_not_a_question
from peerlight.formats.documents.trees import HtmlElement, inner_html, parse_html, text_of
from peerlight.formats.wording import gettext

# Most pages have none of these, and need no closer look.
SIGNS = re.compile(
    r"answer|\bans\b|solution|r[ée]p(?:onse|\.)|corr(?:ect|ig)|key|scheme|teacher|instructor|enseignant"
    r"|[*✓✔✅☑☒]|\[x\]|\?",
    re.IGNORECASE,
)
KEY_ENTRY = re.compile(r"(?<![\w.])Q?(\d{1,3})\s*[.):=–-]?\s*\(?([a-j])\b\)?[\s,;.]*", re.IGNORECASE)
LONGEST_QUOTE = 50


@dataclass(eq=False)
class _Exercise:
    stem: list[Line]
    choices: list[list[Line]]


def remove_answers(root: HtmlElement) -> list[str]:
    """Returns a note on each thing that it changed."""
    notes = list(_remove_answer_columns(root))
    if SIGNS.search(root.text_content()) or root.xpath(".//*[@class]"):
        inline.wrap_loose_text(root)
        notes += _Page(root).clear()
        inline.unwrap(root)
    return notes


class _Page:
    def __init__(self, root: HtmlElement) -> None:
        self.root = root
        self.lines = lines_of(root)
        self.notes: list[str] = []
        self.exercises = dict(self._find_exercises())  # by the index of the line after each
        self._positions = {exercise: end for end, exercise in self.exercises.items()}
        self._lifted: dict[HtmlElement, int] = {}
        self._starts = {end - sum(map(len, exercise.choices)) for end, exercise in self.exercises.items()}

    def clear(self) -> list[str]:
        index, since_key, in_example = 0, 0, False
        while index < len(self.lines):
            line = self.lines[index]
            in_example = _is_in_example(line, in_example)
            if (end := self._end_of_key(index)) and not (in_example and answers.PART_OF_EXAMPLE.match(line.text)):
                self._take_key(index, end, since_key)
                since_key = end
            elif _is_key_on_one_line(line):
                self._take_key(index, end := index + 1, since_key)
                since_key = end
            elif end := end or self._end_of_answer(index):
                if in_example and line.box is None and index not in self.exercises:
                    self._note(gettext("“%(opening)s” stays in the text, as part of a worked example."), line)
                    in_example = not answers.ANSWER.match(line.text)
                else:
                    self._take_answer(index, end)
            else:
                self._take_bracketed(line)
            index = end or index + 1
        for exercise in self.exercises.values():
            if not exercise.stem[0].is_gone:
                self._take_marked_choice(exercise)
        return self.notes

    def _find_exercises(self) -> Iterator[tuple[int, _Exercise]]:
        index = 1
        while index < len(self.lines):
            choices = self._choices_at(index)
            if len(choices) > 1 and (stem := self._stem_before(index)) and _are_choices(stem[-1], choices):
                index += sum(map(len, choices))
                yield index, _Exercise(stem, choices)
            else:
                index += 1

    def _choices_at(self, start: int) -> list[list[Line]]:
        first = self.lines[start]
        is_list = first.opens_item and first.item is not None and first.item.getprevious() is None
        if first.label != "a" and not is_list:
            return []
        choices: list[list[Line]] = []
        for line in self.lines[start : start + 60]:
            if line.box is not None or line.is_heading or _answer_label(line):
                break
            if first.label == "a":
                is_next = line.label == ascii_lowercase[len(choices) % 26]
            else:
                is_next = line.opens_item and _list_of(line) is _list_of(first)
            if is_next:
                choices.append([line])
            elif not line.label and choices[-1][0].opens_item and line.item is choices[-1][0].item:
                choices[-1].append(line)
            else:
                break
        return choices

    def _stem_before(self, end: int) -> list[Line]:
        """A picture or an equation may come between a question and its choices."""
        start = end - 1
        while start and not self.lines[start].label:
            line = self.lines[start]
            if line.has_words and (line.item is None or line.item is not self.lines[start - 1].item):
                break
            start -= 1
        first = self.lines[start]
        is_title = first.is_heading and not first.text.endswith(("?", ":"))
        return [] if is_title or first.box is not None or _answer_label(first) else self.lines[start:end]

    def _end_of_key(self, index: int) -> int:
        """Where the answer key that this line heads ends, or 0."""
        line, following = self.lines[index], self.lines[index + 1 : index + 2]
        if line.box is not None or not following or (line.label and not line.is_heading):
            return 0
        lists_answers = "1" in (following[0].label, following[0].text.rstrip(".")) or bool(
            KEY_ENTRY.match(following[0].text)
        )
        if answers.is_key_heading(text_of(line.element) if line.is_heading else line.text):
            is_single = re.search(r"(?i)(?:answer|réponse)\W*\d*\W*$", line.text) and not lists_answers
            if not line.is_heading and (is_single or (index in self.exercises and not lists_answers)):
                return 0
        elif (
            not answers.POSSIBLE_KEY_HEADING.fullmatch(line.text[:120])
            or not lists_answers
            or not any(
                each.is_numbered and answers.sets_task(each.text) for each in self.lines[max(0, index - 200) : index]
            )
        ):
            return 0
        end = self._end_of_section(index)
        if line.is_heading and index in self.exercises and not lists_answers:
            return 0
        if line.is_heading or not lists_answers:
            return end
        # With no heading to end it, it runs to its last entry.
        last = max((at for at in range(index + 1, end) if at == index + 1 or _is_entry(self.lines[at])), default=index)
        return self._end_of_continuation(last + 1)

    def _end_of_section(self, index: int) -> int:
        head = self.lines[index]
        for end in range(index + 1, len(self.lines)):
            line = self.lines[end]
            if line.is_heading and (not head.is_heading or line.element.tag <= head.element.tag):
                return end
        return len(self.lines)

    def _end_of_answer(self, index: int) -> int:
        """Where the answer that starts on this line ends, or 0."""
        line, end = self.lines[index], index + 1
        if line.box is not None:
            while end < len(self.lines) and self.lines[end].box is line.box:
                end += 1
            return end
        label = _answer_label(line)
        if not label or answers.is_blank_to_fill(line.text):
            return 0
        is_sure = answers.ANSWER.match(line.text) or answers.is_key_heading(line.text)
        if not is_sure and not self._follows_task(index):
            return 0
        if line.is_heading:
            return self._end_of_section(index)
        if line.text[label:].strip():
            return self._end_of_continuation(end)
        # Alone on its line, it comes before the answer, or leaves room to write one.
        following = self.lines[end] if end < len(self.lines) else None
        if following is None or following.is_heading or not following.text.strip("_.… "):
            return 0
        if following.text.endswith("?") or (following.is_numbered and following.label != "1"):
            return 0
        return self._next_question(index) or self._end_of_continuation(end + 1)

    def _next_question(self, index: int) -> int:
        """The line numbered one higher than the question above, if no heading comes first."""
        asked = next((line for line in reversed(self.lines[max(0, index - 12) : index]) if line.is_numbered), None)
        for end, line in enumerate(self.lines[index + 1 : index + 40] if asked else (), index + 1):
            if line.is_heading:
                break
            if asked and line.label == str(int(asked.label) + 1) and answers.sets_task(line.text):
                return end
        return 0

    def _end_of_continuation(self, end: int) -> int:
        """Past the working, the explanation and the further parts of the answer that ends here."""
        while end < len(self.lines):
            previous, line = self.lines[end - 1], self.lines[end]
            if line.is_heading or line.text.endswith("?") or line.box is not None:
                break
            in_same_item = line.item is not None and line.item is previous.item and not line.is_numbered
            is_next_part = line.label.isalpha() and not answers.sets_task(line.text) and not _answer_label(line)
            is_next_entry = line.opens_item and _list_of(line) is _list_of(previous) and not _answer_label(previous)
            is_working = not line.has_words and line.element.find(".//img") is None and not line.label
            if not (
                in_same_item
                or is_next_part
                or is_working
                or (is_next_entry and not answers.sets_task(line.text) and end + 1 not in self._starts)
                or (previous.text.endswith(":") and not line.is_numbered)
                or answers.EXPLANATION.match(line.text)
                or re.match(r"(?:Therefore|Thus|Hence|So|Because|Donc|Ainsi|Car)\b", line.text)
            ):
                break
            end += 1
        return end

    def _follows_task(self, index: int) -> bool:
        before = [line for line in self.lines[max(0, index - 4) : index] if line.has_words]
        return index in self.exercises or (bool(before) and answers.sets_task(before[-1].text))

    def _take_answer(self, index: int, end: int) -> None:
        lines = self.lines[index:end]
        solution = [_content(line, _answer_label(line) or _explanation_label(line)) for line in lines]
        if index not in self.exercises or not self._lift(self.exercises[index], solution):
            asked = next((line for line in reversed(self.lines[max(0, index - 12) : index]) if _asks(line)), None)
            if asked:
                self._note(gettext("The answer to “%(opening)s” was left out, so that students do not see it."), asked)
            else:
                self._note(gettext("The answer “%(opening)s” was left out, so that students do not see it."), lines[0])
        self._remove(lines)

    def _take_key(self, index: int, end: int, since: int) -> None:
        """A key counts only where its number is that of one question, and of one entry."""
        entries = list(_entries(self.lines[index:end] if end == index + 1 else self.lines[index + 1 : end]))
        keyed = [each for at, each in self.exercises.items() if since < at <= index and each.stem[0].is_numbered]
        stems = {exercise.stem[0] for exercise in keyed}
        asked = Counter(line.label for line in self.lines[since:index] if line in stems or _asks(line))
        given, solutions = Counter(number for number, _ in entries), dict(entries)
        for exercise in keyed:
            number = exercise.stem[0].label
            if asked[number] == given[number] == 1 and not exercise.stem[0].is_gone:
                self._lift(exercise, solutions[number])
        reason = gettext("“%(opening)s” and the answers under it were left out, so that students do not see them.")
        self._note(reason, self.lines[index])
        self._remove(self.lines[index:end])

    def _take_bracketed(self, line: Line) -> None:
        for match in reversed(list(answers.BRACKETED_ANSWER.finditer(inline.characters(line.element)))):
            inline.splice(line.element, *match.span())
            line.text = " ".join(inline.characters(line.element)[line.label_length :].split())
            self._note(gettext("The answer to “%(opening)s” was left out, so that students do not see it."), line)

    def _take_marked_choice(self, exercise: _Exercise) -> None:
        firsts = [choice[0] for choice in exercise.choices]
        if not (_asks(exercise.stem[-1]) or (exercise.stem[0].is_numbered and firsts[0].label == "a")):
            return
        marked = [line for line in firsts if line.is_starred or answers.KEY_MARK.search(line.text)]
        emphasised = [line for line in firsts if line.is_emphasised]
        if marked and (len(marked) < len(firsts) or marked[0].is_starred):
            if len(marked) == 1 and self._lift(exercise, [ascii_lowercase[firsts.index(marked[0]) % 26]]):
                return
            for line in marked:
                _unmark(line)
        elif len(emphasised) == 1 and firsts[0].label == "a":
            for emphasis in list(emphasised[0].element.iter("strong", "b", "mark", "u")):
                emphasis.drop_tag()
        else:
            return
        reason = gettext("The marks on the choices of “%(opening)s” were left out, as they may give the answer away.")
        self._note(reason, exercise.stem[0])

    def _lift(self, exercise: _Exercise, solution: list[str]) -> bool:
        def paragraphs(contents: list[str]) -> str:
            return "".join(f"<p>{content}</p>" for content in contents if content)

        stem = paragraphs([_content(line) for line in exercise.stem])
        items = ("<br>".join(_content(line, is_choice=True) for line in lines) for lines in exercise.choices)
        markup = (
            f'<div data-type="exercise" class="multiple-choice"><div data-type="problem">{stem}'
            f"<ol>{''.join(f'<li>{item}</li>' for item in items)}</ol></div>"
            f'<div data-type="solution">{paragraphs(solution)}</div></div>'
        )
        marked_up = parse_html("<body>" + markup, "")[0]
        if reason := why_not_a_question(marked_up):
            note = gettext("The exercise “%(opening)s…” stays in the text and is not a question: %(outcome)s.")
            self.notes.append(note % {"opening": _opening(exercise.stem[0]).rstrip("…"), "outcome": reason})
            return False
        first = exercise.stem[0].element
        place, position = [first, *first.iterancestors("ol", "ul")][-1], self._positions[exercise]
        # An earlier question of the same list may get its key later.
        while self._lifted.get(place.getprevious(), 0) > position:
            place = place.getprevious()
        place.addprevious(marked_up)
        self._lifted[marked_up] = position
        self._remove([*exercise.stem, *(line for lines in exercise.choices for line in lines)])
        return True

    def _remove(self, lines: list[Line]) -> None:
        for line in lines:
            line.is_gone = True
            inline.remove_block(line.element, self.root)

    def _note(self, reason: str, line: Line) -> None:
        self.notes.append(reason % {"opening": _opening(line)})


def _remove_answer_columns(root: HtmlElement) -> Iterator[str]:
    for table in list(root.iter("table")):
        rows = table.xpath("tr|*/tr")
        headers = [text_of(cell) for cell in rows[0]] if rows else []
        for column in reversed(range(1, len(headers))):
            cells = [row[column] for row in rows if len(row) == len(headers)]
            is_of_tasks = any(answers.sets_task(text_of(row)) for row in rows[1:])
            if answers.is_key_heading(headers[column]) and is_of_tasks and any(map(text_of, cells[1:])):
                for cell in cells:
                    cell.drop_tree()
                reason = gettext("The column “%(title)s” of a table was left out, so that students do not see it.")
                yield reason % {"title": headers.pop(column)}


def _is_in_example(line: Line, was: bool) -> bool:
    if lead := answers.EXAMPLE.match(line.text):
        # "Example: water is polar." only illustrates, and has no solution to come.
        return line.is_heading or _asks(line) or lead[0][-1].isdecimal() or not line.text[lead.end() :].strip(" :.")
    if line.is_heading:
        return was and bool(answers.PART_OF_EXAMPLE.match(line.text))
    return was and not answers.PRACTICE.match(line.text) and not (line.is_numbered and _asks(line))


def _are_choices(stem: Line, choices: list[list[Line]]) -> bool:
    """And not the parts of an open problem, or the questions under an instruction."""
    firsts = [lines[0] for lines in choices]
    if all(answers.sets_task(line.text) for line in firsts) and not stem.text.endswith("?"):
        return False
    # Choices in two columns read as "a. Neon c. Iron".
    further = rf"\s\(?{ascii_lowercase[len(firsts) % 26]}[.)]\s"
    if any(re.search(further, line.text, re.IGNORECASE) for line in firsts):
        return False
    is_introduced = stem.text.endswith(("?", ":")) or answers.sets_task(stem.text)
    return firsts[0].label == "a" or (is_introduced and not any(line.text.endswith("?") for line in firsts))


def _asks(line: Line) -> bool:
    return answers.sets_task(line.text)


def _is_key_on_one_line(line: Line) -> bool:
    """As in "Key: 1-b, 2-a"."""
    rest, count = KEY_ENTRY.subn("", line.text[_answer_label(line) :])
    return bool(_answer_label(line)) and count > 1 and not rest.strip()


def _is_entry(line: Line) -> bool:
    return bool(line.label or KEY_ENTRY.match(line.text) or line.element.xpath("ancestor::table"))


def _list_of(line: Line) -> HtmlElement | None:
    return None if line.item is None else line.item.getparent()


def _answer_label(line: Line) -> int:
    """The length of the words that announce an answer, or 0."""
    if match := answers.ANSWER.match(line.text) or answers.POSSIBLE_ANSWER.match(line.text):
        return match.end()
    is_heading = answers.is_key_heading(line.text) or answers.POSSIBLE_KEY_HEADING.fullmatch(line.text[:120])
    return len(line.text) if is_heading and not line.label and not line.element.xpath("ancestor::table") else 0


def _explanation_label(line: Line) -> int:
    return match.end() if (match := answers.EXPLANATION.match(line.text)) else 0


def _entries(lines: list[Line]) -> Iterator[tuple[str, list[str]]]:
    """The numbers in an answer key, each with its answer."""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        whole = f"{line.label}. {line.text}" if line.is_numbered else line.text[_answer_label(line) :]
        if not KEY_ENTRY.sub("", whole).strip():
            yield from ((number, [letter]) for number, letter in KEY_ENTRY.findall(whole))
        elif line.is_numbered:
            yield line.label, [_content(line, _answer_label(line))]
        elif following and line.text.rstrip(".").isdecimal() and len(line.element.xpath("ancestor::tr[1]/*")) == 2:
            yield line.text.rstrip("."), [escape(following.text)]


def _content(line: Line, skipped: int = 0, *, is_choice: bool = False) -> str:
    """Its markup, less its label and so many more characters of its text."""
    copy = deepcopy(line.element)
    visible = len("".join(line.text[:skipped].split()))
    rest = re.match(rf"(?:\s*\S){{0,{visible}}}\s*", inline.characters(copy)[line.label_length :])
    inline.splice(copy, 0, line.label_length + (rest.end() if rest else 0))
    if is_choice:
        _remove_mark(copy, 0)
        if box := re.match(r"(?:\[ \]|☐)\s*", inline.characters(copy)):
            inline.splice(copy, *box.span())
        if line.is_emphasised:
            for emphasis in list(copy.iter("strong", "b", "mark", "u")):
                emphasis.drop_tag()
    text = inline.characters(copy)
    inline.splice(copy, len(text.rstrip()), len(text))
    return inner_html(copy)


def _unmark(line: Line) -> None:
    _remove_mark(line.element, line.label_length)
    if line.is_starred:
        inline.splice(line.element, 0, inline.characters(line.element).index("*") + 1)


def _remove_mark(element: HtmlElement, start: int) -> None:
    if mark := answers.KEY_MARK.search(inline.characters(element)[start:]):
        inline.splice(element, start + mark.start(), start + mark.end())


def _opening(line: Line) -> str:
    text = line.text.replace(inline.OBJECT, "…")
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rstrip() + "…"

"""Lift keyed multiple-choice exercises out of a section, so that the reading does not give their answers away.

An exercise is marked up as OpenStax's HTML marks it: `data-type="exercise"` holding a `problem` and a `solution`.
"""

import re
from copy import deepcopy
from html import unescape
from string import ascii_lowercase

from peerlight.formats.documents.model import Choice, Question
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, inner_html, text_of
from peerlight.formats.markup import render_markdown, sanitise
from peerlight.formats.wording import gettext

# Marks what sets the reader a task and explains nothing. The sanitiser keeps it.
TASK = "data-task"
LETTERED = re.compile(r"\s*\(?([a-jA-J])[.)]\s+")
KEY = re.compile(
    r"\s*(?P<announced>(?:the )?(?:correct )?(?:answer|choice|option)(?: is)?\s*:?\s*)?"
    r"(?:\((?P<bracketed>[a-j])\)[.:;,]?|(?P<letter>[a-j])(?:[.):;,]|\s+[-–—](?=\s)|(?=\s+\()|(?=\s+(?:because|since|parce)\b)|\s*$))(?:\s+|$)",
    re.IGNORECASE,
)
PART_LABEL = re.compile(r"(?:^|[\s(])([b-j])[.)]\s")
CHOICE_SECTION = re.compile(r"multiple-choice|review-questions|self-check|multiple choice", re.IGNORECASE)
FIGURE_SECTION = re.compile(r"visual-exercise|art-exercise")
SOLE_PARAGRAPH = re.compile(r"<p>((?:(?!</?p>).)*)</p>")


def take_questions(root: HtmlElement) -> tuple[list[Question], list[str]]:
    """The questions, now gone from the tree, and notes on the exercises that stay, less their solutions."""
    for objectives in root.xpath(".//*[@data-type='abstract' or contains(@class, 'learning-objectives')]"):
        objectives.set(TASK, "")
    questions, reasons = [], []
    for exercise in root.xpath(".//*[@data-type='exercise'][not(ancestor::*[@data-type='exercise'])]"):
        outcome = _as_question(deepcopy(exercise), " ".join(exercise.xpath("ancestor-or-self::*/@class")))
        if isinstance(outcome, Question):
            questions.append(outcome)
            _remove_with_empty_section(exercise, root)
            continue
        if outcome:
            opening = max(map(text_of, exercise.xpath(".//*[@data-type='problem']/p") or [exercise]), key=len)[:50]
            reasons.append(
                gettext("The exercise “%(opening)s…” stays in the text and is not a question: %(outcome)s.")
                % {"opening": opening, "outcome": outcome}
            )
        # A worked example is there to show its solution.
        if not exercise.xpath("ancestor::*[@data-type='example']"):
            exercise.set(TASK, "")
            for solution in exercise.xpath(".//*[@data-type='solution'][not(ancestor::*[@data-type='solution'])]"):
                solution.drop_tree()
                reasons.append(gettext("An exercise's solution was left out, so that students do not see it."))
    return questions, reasons


def why_not_a_question(exercise: HtmlElement) -> str:
    outcome = _as_question(deepcopy(exercise), exercise.get("class", ""))
    return "" if isinstance(outcome, Question) else outcome or gettext("it has no key")


def as_markdown(markup: str) -> str:
    """The plainest source that `render_markdown` turns back into this HTML."""
    parts = re.split(r"(<pre>.*?</pre>)", sanitise(markup), flags=re.DOTALL)
    # On one line, since a blank line would end an HTML block and let Markdown at the rest.
    clean = "".join(
        part.replace("\n", "&#10;") if part.startswith("<pre>") else re.sub(r"[ \t\r\n]+", " ", part) for part in parts
    ).strip()
    paragraph = SOLE_PARAGRAPH.fullmatch(clean)
    inline = paragraph[1].strip() if paragraph else clean
    for candidate in (unescape(inline), inline):
        if not inline or render_markdown(candidate).strip() == f"<p>{inline}</p>":
            return candidate
    return clean if clean.startswith("<p>") else f"<div>{clean}</div>"


def _as_question(exercise: HtmlElement, classes: str) -> Question | str | None:
    """A question, or why this is not one, or None where it has no choices at all."""
    problem, solution = _part(exercise, "problem"), _part(exercise, "solution")
    if problem is None or len(choices := _take_choices(problem)) < 2:
        return None
    if FIGURE_SECTION.search(classes):
        return gettext("it goes with a figure in the text")
    if solution is None:
        return (
            gettext("its key is only in a comment")
            if exercise.get("data-solution-in-comment")
            else gettext("it has no key")
        )
    for label in solution.xpath(".//*[@data-type='solution-title']"):
        label.drop_tree()
    key = _take_key(solution, [text_of(choice) for choice in choices], bool(CHOICE_SECTION.search(classes)))
    if key is None:
        return gettext("its solution does not name one choice")
    return Question(
        stem=as_markdown(inner_html(problem)),
        choices=[Choice(as_markdown(inner_html(choice)), index == key) for index, choice in enumerate(choices)],
        explanation=as_markdown(inner_html(solution)) if _has_content(solution) else "",
    )


def _part(exercise: HtmlElement, name: str) -> HtmlElement | None:
    return exercise.find(f".//*[@data-type='{name}']")


def _take_choices(problem: HtmlElement) -> list[HtmlElement]:
    """The items of the last list, or else a closing run of paragraphs lettered from A."""
    if lists := problem.xpath("(.//ol|.//ul)[not(ancestor::li[ancestor::*[@data-type='problem']])]"):
        choices = lists[-1].findall("li")
        lists[-1].drop_tree()
    else:
        choices = _lettered_run(problem[-1] if len(problem) else None)
        for choice in choices:
            choice.drop_tree()
    if [_letter(choice) for choice in choices] == list(ascii_lowercase[: len(choices)]):
        for choice in choices:
            _strip_opening(choice, LETTERED)
    return choices


def _take_key(solution: HtmlElement, choices: list[str], is_choice_section: bool) -> int | None:
    """The right choice's index. The solution is left holding only the explanation."""
    whole = text_of(solution)
    opening = text_of(solution[0]) if len(solution) and not (solution.text or "").strip() else whole
    if not (match := KEY.match(opening)):
        same = [index for index, choice in enumerate(choices) if _bare(choice) == _bare(whole)]
        if len(same) != 1 or not whole:
            return None
        solution.clear()
        return same[0]
    key = ascii_lowercase.index((match["bracketed"] or match["letter"]).lower())
    rest = whole[match.end() :].strip()
    # "C" may be the third choice, or the choice that reads "C".
    if not rest and any(_bare(choice) == _bare(whole) for index, choice in enumerate(choices) if index != key):
        return None
    if key >= len(choices) or re.match(r"(?:and |or |et |ou )?\(?[a-j]\)?(?:[,.]|$| and )", rest, re.IGNORECASE):
        return None
    # "(a) 3 m (b) 5 s" answers the parts of an open problem, and so may "(a) 3 m" alone.
    has_parts = key == 0 and (PART_LABEL.search(rest) or solution.find(".//ol") is not None)
    is_plain = is_choice_section or match.end() == len(opening) or _bare(rest).startswith(_bare(choices[key]))
    if rest and not match["announced"] and (has_parts or not is_plain):
        return None
    _drop_characters(solution, len("".join(match[0].split())))
    if _bare(rest) == _bare(choices[key]):
        solution.clear()
    return key


def _bare(text: str) -> str:
    return text.casefold().strip(" .")


def _letter(element: HtmlElement) -> str:
    match = LETTERED.match(text_of(element))
    return match[1].lower() if match else ""


def _lettered_run(last: HtmlElement | None) -> list[HtmlElement]:
    if last is None or not (letter := _letter(last)):
        return []
    run = [last]
    for expected in reversed(ascii_lowercase[: ascii_lowercase.index(letter)]):
        if (previous := run[0].getprevious()) is None or _letter(previous) != expected:
            return []
        run.insert(0, previous)
    return run


def _strip_opening(element: HtmlElement, pattern: re.Pattern[str]) -> None:
    if match := pattern.match(text_of(element)):
        _drop_characters(element, len("".join(match[0].split())))


def _drop_characters(element: HtmlElement, count: int) -> None:
    """Remove the first visible characters, whatever markup they are in, and the elements left empty."""
    for text in element.xpath(".//text()"):
        if count <= 0:
            break
        cut = re.match(rf"(?:\s*\S){{0,{count}}}\s*", text)
        assert cut
        count -= len("".join(cut[0].split()))
        setattr(text.getparent(), "tail" if text.is_tail else "text", text[cut.end() :])
    for emptied in element.xpath("(.//p|.//strong|.//b|.//em)[not(normalize-space() or .//img)]"):
        emptied.drop_tree()


def _remove_with_empty_section(exercise: HtmlElement, root: HtmlElement) -> None:
    parent = exercise.getparent()
    exercise.drop_tree()
    while parent is not root and not (parent.text or "").strip():
        if any(child.tag not in HEADINGS or (child.tail or "").strip() for child in parent):
            break
        emptied, parent = parent, parent.getparent()
        emptied.drop_tree()


def _has_content(element: HtmlElement) -> bool:
    return bool(text_of(element)) or element.find(".//img") is not None

"""Moodle XML."""

import posixpath
import re
from html import escape

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, category_tags, marked, number
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.documents.trees import Element, inner_html, text_of

KINDS = {"html": "html", "plain_text": "plain", "markdown": "markdown", "moodle_auto_format": "auto"}
# What Moodle fills in by itself, which explains nothing.
STOCK_FEEDBACK = re.compile(r"(?:your answer is|votre réponse est) (?:in)?correcte?\.?", re.IGNORECASE)


def read_moodle(root: Element, reading: Reading) -> None:
    category: list[str] = []
    for element in reading.each(root.findall("question")):
        if element.get("type") == "category":
            category = category_tags(text_of(element.find("category")))
            continue
        name = text_of(element.find("name"))
        with reading.question(element.sourceline, text_of(element.find("questiontext/text")), name):
            _add(element, name, category + [text_of(tag) for tag in element.iterfind("tags/tag")], reading)


def _add(element: Element, name: str, tags: list[str], reading: Reading) -> None:
    kind = element.get("type", "")
    is_open = kind == "essay" and reading.is_ours
    if kind in ("multichoiceset", "oumultiresponse") or (
        kind == "multichoice" and text_of(element.find("single")).lower() in ("false", "0")
    ):
        raise Unusable(reasons.SELECT_ALL)
    if kind not in ("multichoice", "truefalse") and not is_open:
        raise Unusable(reasons.OTHER_TYPE, kind)
    holder = element.find("questiontext")
    inherited = KINDS.get(holder.get("format"), "auto") if holder is not None else "auto"
    answers = [
        Answer(
            _text(answer, inherited, reading),
            number(answer.get("fraction") or "0"),
            _text(answer.find("feedback"), inherited, reading),
        )
        for answer in element.iterfind("answer")
    ]
    for answer in answers:
        if kind == "truefalse" and answer.text.lower() in ("true", "false"):
            answer.text = answer.text.capitalize()
    if reading.is_ours and all(answer.credit > 0 for answer in answers):
        answers = [Answer(answer.text) for answer in answers]  # how an opinion question is exported
    general, if_right, if_wrong = (
        _text(element.find(f"{part}feedback"), inherited, reading) for part in ("general", "correct", "incorrect")
    )
    if_right, if_wrong = ("" if STOCK_FEEDBACK.fullmatch(text) else text for text in (if_right, if_wrong))
    if any(map(text_of, element.iterfind("hint/text"))):
        reading.warn(reasons.HINTS_LEFT_OUT)
    stem = "\n\n".join(filter(None, [_text(holder, inherited, reading), _old_image(element, reading)]))
    shuffles = kind == "multichoice" and text_of(element.find("shuffleanswers")).lower() in ("true", "1")
    feedback = [general, if_right, marked("✗", if_wrong)]
    reading.add(stem, None if is_open else answers, feedback, label=name, tags=tags, shuffles=shuffles)


def _text(holder: Element | None, inherited: str, reading: Reading) -> str:
    if holder is None or (text := holder.find("text")) is None:
        return ""
    if len(text):  # tags that were not escaped
        content, kind = inner_html(text), "html"
    else:
        content, kind = text.text or "", KINDS.get(holder.get("format"), inherited)
    files = {
        posixpath.join(file.get("path", "").strip("/"), file.get("name", "")): f"data:;base64,{file.text or ''}"
        for file in holder.iterfind("file")
    }
    return content and reading.text(content, kind, files)


def _old_image(element: Element, reading: Reading) -> str:
    """Moodle 1.9 kept one image beside the text."""
    if not (name := text_of(element.find("image"))):
        return ""
    content = element.findtext("image_base64")
    return reading.text(f'<img src="{escape(name)}">', "html", {name: f"data:;base64,{content}"} if content else {})

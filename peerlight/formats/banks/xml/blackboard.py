"""Blackboard's older pools, which ExamView and TestGen still write. Its newer ones are QTI."""

from html import escape

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, marked
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.documents.trees import Element, inner_html, text_of


def read_pool(root: Element, reading: Reading) -> None:
    order = {listed.get("id"): at for at, listed in enumerate(root.iterfind("QUESTIONLIST/QUESTION"))}
    found = [element for element in root if element.tag.startswith("QUESTION_")]
    title = root.xpath("string(TITLE/@value)")
    for element in reading.each(sorted(found, key=lambda each: order.get(each.get("id"), len(order)))):
        with reading.question(element.sourceline, text_of(element.find("BODY/TEXT")), banks=[title]):
            _add(element, reading)


def _add(element: Element, reading: Reading) -> None:
    kind = element.tag.removeprefix("QUESTION_").lower()
    if kind == "multipleanswer":
        raise Unusable(reasons.SELECT_ALL)
    if kind not in ("multiplechoice", "truefalse"):
        raise Unusable(reasons.OTHER_TYPE, kind)
    key = element.xpath("GRADABLE/CORRECTANSWER/@answer_id")
    choices = sorted(element.findall("ANSWER"), key=lambda each: each.get("position", "").zfill(9))
    if unknown := set(key) - {choice.get("id") for choice in choices}:
        raise Unusable(reasons.UNKNOWN_KEY, min(unknown))
    is_html = element.xpath("string(BODY/FLAGS/ISHTML/@value)").lower() == "true"
    answers = [Answer(_illustrated(choice, is_html, reading), choice.get("id") in key) for choice in choices]
    if_right, if_wrong = (
        _text(element.find(f"GRADABLE/FEEDBACK_WHEN_{verdict}"), is_html, reading)
        for verdict in ("CORRECT", "INCORRECT")
    )
    stem = "" if (body := element.find("BODY")) is None else _illustrated(body, is_html, reading)
    reading.add(stem, answers, [if_right, marked("✗", if_wrong) if if_wrong != if_right else ""])


def _illustrated(holder: Element, is_html: bool, reading: Reading) -> str:
    pictures = [f'<img src="{escape(name)}">' for name in holder.xpath("IMAGE/@value") if name]
    parts = [_text(holder.find("TEXT"), is_html, reading), *(reading.text(each, "html") for each in pictures)]
    return "\n\n".join(filter(None, parts))


def _text(element: Element | None, is_html: bool, reading: Reading) -> str:
    if element is None:
        return ""
    if len(element):
        return reading.text(inner_html(element), "html")
    return reading.text(element.text or "", "html" if is_html else "auto")

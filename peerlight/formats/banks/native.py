"""Our own format: one JSON file that holds everything about each question, images included."""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any

from peerlight.formats.banks import reasons
from peerlight.formats.banks.model import MAX_CHOICES, MAX_NAME, MAX_TEXT, Bank, ChoiceDraft, QuestionDraft, clean_tags
from peerlight.formats.banks.reading import Reading
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext

NAME = "peerlight-questions"
VERSION = 1
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def write_native(bank: Bank) -> Iterator[bytes]:
    images = {name: base64.b64encode(data).decode() for name, data in bank.images.items()}
    content = {"format": NAME, "version": VERSION, "questions": list(map(as_record, bank.questions)), "images": images}
    yield json.dumps(content, indent=1).encode()


def as_record(question: QuestionDraft) -> dict[str, Any]:
    choices = [{"text": each.text, "correct": each.is_correct, "samples": each.samples} for each in question.choices]
    names = {"title": question.title, "label": question.label, "tags": question.tags, "bloom": question.bloom}
    return {"stem": question.stem, "choices": choices, "explanation": question.expert_explanation, **names}


def from_record(record: Any) -> QuestionDraft:
    choices = [
        ChoiceDraft(
            _field(choice, "text", ""),
            _field(choice, "correct", False),
            _strings(choice, "samples"),
            _field(choice, "id", 0) or None,
        )
        for choice in _field(record, "choices", [])
    ]
    title, label = (_field(record, name, "")[:MAX_NAME] for name in ("title", "label"))
    if (bloom := _field(record, "bloom", 0)) not in range(7):
        raise Unusable(reasons.BAD_BLOOM)
    tags = clean_tags(_strings(record, "tags"))
    return QuestionDraft(
        _field(record, "stem", ""), choices, _field(record, "explanation", ""), title, bloom or None, tags, label
    )


def read_native(text: str, source: str, reading: Reading) -> None:
    try:
        content = json.loads(text)
    except RecursionError as error:
        raise InputError(gettext("This is nested too deeply."), source) from error
    except ValueError as error:
        raise InputError(
            gettext("This is not valid JSON: %(reason)s.") % {"reason": error}, source, getattr(error, "lineno", None)
        ) from error
    if content.get("format") != NAME or content.get("version") != VERSION:
        raise InputError(
            gettext("This is not version %(version)s of Peerlight's format, the only one read here.")
            % {"version": VERSION},
            source,
        )
    records, images = content.get("questions"), content.get("images", {})
    if not isinstance(records, list) or not isinstance(images, dict):
        raise InputError(gettext("Its questions must be a list, and its images an object."), source)
    for name, data in images.items():
        with reading.question(None, name):
            if reading.add_image(address := f"data:;base64,{data}") != name:
                reading.warn_of_image(address, name)
    for number, record in enumerate(reading.each(records), start=1):
        stem = record.get("stem") if isinstance(record, dict) else ""
        stem = _UNSTORABLE.sub("", stem) if isinstance(stem, str) else ""
        with reading.question(None, stem, f"#{number}"):
            reading.keep(_checked(from_record(record)))


def _checked(question: QuestionDraft) -> QuestionDraft:
    if not question.stem.strip():
        raise Unusable(reasons.NO_STEM)
    if len(question.choices) > MAX_CHOICES:
        raise Unusable(reasons.TOO_MANY_CHOICES)
    if question.is_open and question.choices[0].is_correct:
        raise Unusable(reasons.EMPTY_KEY)
    if not question.is_open and sum(bool(choice.text.strip()) for choice in question.choices) < 2:
        raise Unusable(reasons.TOO_FEW_CHOICES)
    return question


def _field(record: Any, name: str, default: Any) -> Any:
    if not isinstance(record, dict):
        raise Unusable(reasons.UNREADABLE, name)
    return default if record.get(name) is None else _like(default, record[name], name)


def _strings(record: Any, name: str) -> list[str]:
    return [_like("", value, name) for value in _field(record, name, [])]


def _like(example: Any, value: Any, name: str) -> Any:
    if type(value) is not type(example) or (isinstance(value, str) and _UNSTORABLE.search(value)):
        raise Unusable(reasons.UNREADABLE, name)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        raise Unusable(reasons.TOO_LONG)
    return value

"""Every parser of ours, on spoiled files: it reads one or raises InputError, and nothing else.

For a long run: PEERLIGHT_FUZZ_CASES=5000 ./run test tests/fuzz
"""

import os
import random
import re
import tempfile
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from lxml import html

from highlights.anchoring import segment
from peerlight.courses.people.class_list_files import read_class_list
from peerlight.formats.answer_sets import AnswerSet
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.banks.mydalite import best_rationales
from peerlight.formats.banks.recognition import read_bank
from peerlight.formats.documents.recognition import read_upload
from peerlight.formats.errors import InputError
from peerlight.formats.markup import render_markdown, render_plain, sanitise
from peerlight.formats.vote_sets import VoteSet
from tests.banks import zipped
from tests.fuzz import samples
from tmpi_curation.text.screening.rules import check_rules

CASES = int(os.environ.get("PEERLIGHT_FUZZ_CASES", "40"))
AWKWARD = [
    *(bytes([byte]) for byte in b"\0\x0b\r\n\t\xff\"'<>{}[]$\\%&,;:=~#*"),
    *b"-1 0 1e999 nan 99999999999999999999 null true [] {} ../ &#0; &#xD800; \\ud800 \\u0000 $$ \\( <!-- ]]>".split(),
    *(text.encode() for text in ["", "²", "٣", "İ", "\u202e", "\u2028", "\uffff", "🌊", "<script>", "9" * 5000]),
]
# A word, a quoted value, a tag, or an element with no others inside.
PIECES = [
    rb"\w+",
    rb"\d+",
    rb'(?<==")[^"]*',
    rb"<[^<>]*>",
    rb"<(\w+)[^<>]*>[^<]*</\1>",
    rb'"[^"]*"',
    rb".*\n",
    rb"(?s).",
]


def spoil(sample, rng):
    if isinstance(sample, dict):
        name = rng.choice(list(sample))
        rest = {other: as_bytes(data) for other, data in sample.items() if other != name}
        return rest if rng.random() < 0.05 else rest | {name: spoil(sample[name], rng)}
    data = as_bytes(sample)
    for _ in range(rng.choice([1, 1, 2, 4])):
        if found := list(re.finditer(rng.choice(PIECES), data)):
            piece, awkward = rng.choice(found), rng.choice(AWKWARD)
            new = rng.choice([b"", awkward, awkward, piece[0] + awkward, rng.choice(found)[0], piece[0] * 3])
            data = data[: piece.start()] + new + data[piece.end() :]
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.05 else data


def as_bytes(sample):
    if isinstance(sample, dict):
        return zipped(sample)
    return sample.encode() if isinstance(sample, str) else sample


def assert_storable(*texts):
    """PostgreSQL takes neither a NUL nor half of a surrogate pair."""
    assert not any(b"\0" in text.encode() for text in texts)


def assert_inert(markup):
    for element in html.fragment_fromstring(re.sub("[\0-\x1f\ufffe\uffff]", " ", markup), create_parent=True).iter():
        assert element.tag not in ("script", "style", "iframe", "object")
        assert not any(name.startswith("on") for name in element.attrib)


def bank(sample):
    read = read_bank("bank", as_bytes(sample))
    for question in read.questions:
        assert_storable(question.stem, question.label, *question.tags, *(choice.text for choice in question.choices))
    for exported in FORMATS.values():
        exported.write(read)


def reading(name, sample):
    for section in read_upload(name, as_bytes(sample)).sections:
        assert_storable(section.title, section.html, *(question.stem for question in section.questions))
        assert_inert(segment(section.html)[0])


def typed(sample):
    text = as_bytes(sample).decode(errors="replace")
    check_rules(text, "Why do the tides rise?", ["The Moon"], ["Test Person"])
    for render in (render_markdown, render_plain, sanitise):
        assert_inert(render(text))


def roster(sample):
    assert_storable(*(field for entry in read_class_list("a.csv", as_bytes(sample))[0] for field in entry))


def folder(reader, properties, sample):
    with tempfile.TemporaryDirectory() as path:
        for name, data in sample.items():
            Path(path, name).write_bytes(as_bytes(data))
        for name in properties:
            getattr(reader(Path(path)), name)


TARGETS = {
    **{name: (bank, sample) for name, sample in samples.BANKS.items()},
    **{name: (partial(reading, name), sample) for name, sample in samples.READINGS.items()},
    "typed Markdown": (typed, samples.MARKDOWN),
    "typed HTML": (typed, samples.HTML),
    "roster": (roster, samples.ROSTER),
    "rationales": (lambda sample: best_rationales("a.csv", as_bytes(sample), 2), samples.RATIONALES),
    "pairs": (partial(folder, VoteSet, ["texts", "pairs", "_topics"]), samples.VOTE_SET),
    "reviews": (partial(folder, VoteSet, ["reviews"]), samples.REVIEWS),
    "answers": (partial(folder, AnswerSet, ["responses", "highlights"]), samples.ANSWER_SET),
}


@pytest.mark.parametrize("name", TARGETS)
def test_a_spoiled_file_is_read_or_refused(name):
    parse, sample = TARGETS[name]
    parse(sample)
    faults = {}
    for case in range(CASES):
        try:
            with suppress(InputError):
                parse(spoil(sample, random.Random(case)))
        except Exception as error:
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename
            ]
            place = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[:-3:-1])
            faults.setdefault(place, f"case {case}, {place}: {error!r:.150}")
    assert not faults, "\n".join(faults.values())

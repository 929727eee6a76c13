"""A course's reference text: what its teachers gave, beside what its readings supply."""

import math

from django.db.models import QuerySet
from django.db.models.functions import MD5

from peerlight.courses.models import ReferenceText
from peerlight.courses.writes.basis import basis_of

# Begins the source of each text that a teacher gave.
GIVEN = "given:"
PASSAGE_WORDS = 60
# Bounds the time that LSI and Doc2Vec take to train.
MOST_PASSAGES = 5000


def given_texts(course_id: int) -> QuerySet[ReferenceText]:
    return ReferenceText.objects.filter(course_id=course_id, source__startswith=GIVEN).order_by("source")


def basis_of_given(course_id: int) -> str:
    """One value for all of them, so that it also notices a name that an older page did not list."""
    return basis_of({"texts": list(given_texts(course_id).values_list("source", MD5("text")))})


def discipline_texts(discipline: str) -> QuerySet[ReferenceText]:
    return ReferenceText.objects.filter(course__discipline=discipline, course__is_simulated=False).order_by("pk")


def passages_of(discipline: str) -> list[str]:
    """A textbook that several courses share counts once."""
    texts = discipline_texts(discipline).values_list("text", flat=True)
    passages = list(dict.fromkeys(passage for text in texts.iterator(20) for passage in split_passages(text)))
    return passages[:: math.ceil(len(passages) / MOST_PASSAGES) or 1]


def split_passages(text: str) -> list[str]:
    """Lines are joined until they make a passage, so that hard-wrapped text and headings do not give scraps."""
    passages: list[list[str]] = []
    for words in map(str.split, text.splitlines()):
        for start in range(0, len(words), 4 * PASSAGE_WORDS):
            if not passages or len(passages[-1]) >= PASSAGE_WORDS:
                passages.append([])
            passages[-1] += words[start : start + 4 * PASSAGE_WORDS]
    return [" ".join(words) for words in passages]

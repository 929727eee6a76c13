"""What the explanations of a right answer are judged against."""

import heapq
from functools import lru_cache

from django.db.models.functions import MD5

from peerlight.courses.models import Question, ReferenceText
from peerlight.formats.markup import markdown_as_text
from peerlight.ml.encoder import Encoder
from tmpi_curation.models import Explanation
from tmpi_curation.models.texts import learnable
from tmpi_curation.scoring.reference import split_passages
from tmpi_curation.text.soundness.features import Wording
from tmpi_curation.text.soundness.judge import PEERS, Grounds

MOST_PINNED = 2
# Only these are embedded, since a textbook has thousands.
PASSAGES_TRIED = 12
# A passage less like the question than this is about something else.
ON_TOPIC = 0.5


def judged_choices(question: Question) -> frozenset[int]:
    """Opinion and open questions have no right answer to be sound about."""
    key = question.current_key
    return key if key.is_graded and not question.version.is_open else frozenset()


def grounds_for(question: Question, choice: int, encoder: Encoder) -> Grounds:
    version = question.version
    stem, key = markdown_as_text(version.stem), markdown_as_text(version.options[choice].text)
    texts = question.explanations.filter(choice=choice).order_by("pk").values_list("text", flat=True)
    peers = list(texts.filter(learnable())[:PEERS])
    if expert := markdown_as_text(version.expert_explanation).strip():
        return Grounds(stem, peers, expert, key)
    pinned = texts.filter(decision=Explanation.Decision.PINNED).exclude(text="")[:MOST_PINNED]
    return Grounds(stem, peers, "", key, [*_reading_on(f"{stem} {key}", question.course_id, encoder), *pinned])


def _reading_on(topic: str, course_id: int, encoder: Encoder) -> list[str]:
    """The closest passage of the course's readings and reference texts, if any is close."""
    edition = ReferenceText.objects.filter(course=course_id).order_by("pk").values_list("pk", MD5("text"))
    if not (passages := _sharing_words_with(topic, tuple(edition))):
        return []
    vectors = encoder.sentence_vectors([topic, *passages])
    likeness = vectors[1:] @ vectors[0]
    return [passages[likeness.argmax()]] if likeness.max() >= ON_TOPIC else []


@lru_cache(maxsize=256)
def _sharing_words_with(topic: str, edition: tuple[tuple[int, str], ...]) -> list[str]:
    texts = ReferenceText.objects.filter(pk__in=dict(edition)).order_by("pk").values_list("text", flat=True)
    passages = (passage for text in texts.iterator(20) for passage in split_passages(text))
    wanted = Wording.of(topic).stems
    return heapq.nlargest(PASSAGES_TRIED, passages, key=lambda passage: len(wanted & Wording.of(passage).stems))

"""How hints and reference texts follow what happens in a course."""

from peerlight.courses.copying.content import Copies, duplicate
from peerlight.courses.models import Question, QuestionVersion
from tmpi_curation.models import HintProfile
from tmpi_curation.scoring.reference import given_texts


def drop_hints(question: Question, previous: QuestionVersion | None) -> None:
    """They come from the right answer's explanations, and the key may have changed. The next refit rebuilds them."""
    HintProfile.objects.filter(question=question).delete()


def copy_reference_texts(copies: Copies) -> None:
    if copies.is_whole_course:
        for text in given_texts(copies.source.pk).exclude(source__in=given_texts(copies.target.pk).values("source")):
            duplicate(text, course=copies.target)

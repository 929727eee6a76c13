"""Taking a student's words back out of the pool, without touching anyone else's work."""

from collections.abc import Collection

from django.db.models import QuerySet

from peerlight.courses.models import Member
from peerlight.jobs.models import Embedding
from peerlight.jobs.queueing import enqueue_all
from peerlight.ml.encoder import text_digest
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation, HintProfile, Inference, Review, Soundness, Standing, TextScore
from tmpi_curation.models.moderation import Comment, Flag
from tmpi_curation.selection.reuse import holding_courses_of


def carried_forward(member: Member) -> QuerySet[Explanation]:
    """The copies of their explanations that serve later terms."""
    return member.explanations.filter(origin=Explanation.Origin.EARLIER)


def stop_sharing(member: Member) -> None:
    shared = member.explanations.filter(is_shared=True)
    questions = set(shared.values_list("question", flat=True))
    shared.update(is_shared=False)
    enqueue_all(REFIT_QUESTION, questions)


def erase_member(member: Member) -> None:
    Review.objects.filter(own__author=member).delete()
    erase_explanations(member.explanations.all())


def erase_explanations(explanations: QuerySet[Explanation]) -> None:
    """An empty row stays, since other students' reviews point at it."""
    rows = list(explanations)
    with holding_courses_of(rows):
        drop_derived(rows)
        for dependent in (Comment, Flag, Standing):
            dependent.objects.filter(explanation__in=rows).delete()
        emptied = {
            "text": "",
            "rewritten_text": "",
            "withheld_for": "",
            "author": None,
            "attempt": None,
            "copied_from": None,
            "is_shared": False,
        }
        explanations.update(origin=Explanation.Origin.ERASED, **emptied)


def drop_derived(rows: Collection[Explanation]) -> None:
    """What was worked out from the words of these. The refit rebuilds it."""
    Embedding.objects.filter(digest__in=[text_digest(row.text) for row in rows]).delete()
    TextScore.objects.filter(explanation__in=rows).delete()
    Soundness.objects.filter(explanation__in=rows).delete()
    questions = {row.question_id for row in rows}
    for of_question in (HintProfile, Inference):
        of_question.objects.filter(question__in=questions).delete()
    enqueue_all(REFIT_QUESTION, questions)

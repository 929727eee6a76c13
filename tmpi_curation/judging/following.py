"""How soundness follows what happens in a course."""

from collections.abc import Collection

from peerlight.conf import options
from peerlight.courses.availability.held_keys import has_held_answers
from peerlight.courses.models import Member, Question, QuestionVersion
from peerlight.jobs.queueing import enqueue_all
from tmpi_curation.kinds import JUDGE_QUESTION
from tmpi_curation.models import Inference, Soundness


def enqueue_judging(questions: Collection[Question]) -> None:
    if options.ENCODER:
        enqueue_all(JUDGE_QUESTION, [question.pk for question in questions if question.key])


def drop_outdated(question: Question, previous: QuestionVersion | None) -> None:
    """At once, so that nothing is chosen for agreeing with a text that the teacher has just corrected."""
    if previous is None:
        return
    outdated = Soundness.objects.filter(explanation__question=question)
    if previous.expert_explanation == question.version.expert_explanation:
        outdated = outdated.exclude(explanation__choice__is_correct=True)
    else:
        Inference.objects.filter(question=question).delete()
    outdated.delete()


def soundness_for_download(member: Member) -> list[dict[str, object]]:
    """Only right answers have one, so it waits for the key."""
    if has_held_answers(member):
        return []
    own = Soundness.objects.filter(explanation__attempt__member=member, explanation__attempt__is_complete=True)
    rows = own.order_by("pk").values_list("explanation__question__title", "value")
    return [{"question": title, "soundness": value} for title, value in rows]

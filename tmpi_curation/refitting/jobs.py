"""The two refits: one question within seconds, and a whole course each night."""

from collections import Counter

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext

from peerlight.conf import options
from peerlight.courses.models import Course, Question
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue, enqueue_all
from tmpi_curation.judging.following import enqueue_judging
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.model_loading import NotLoaded, loaded_encoder, wait_briefly
from tmpi_curation.models import CourseRanking, Explanation, Reliability
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.plots import validity_svg
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.validity import external_validity, internal_validity
from tmpi_curation.scoring.profiles import rebuild_hints, rebuild_traits, refresh_hints
from tmpi_curation.scoring.scores import questions_to_score, score_all, score_some
from tmpi_curation.screening.batches import screen_all, screen_some
from tmpi_curation.screening.standing_in import encoder_has_failed
from tmpi_curation.screening.verdicts import UNSCREENED
from tmpi_curation.selection.publishing import Fit
from tmpi_curation.selection.stored_votes import StoredVotes, load_votes


def refit_question(job: Job) -> None:
    question = Question.objects.select_related("latest").get(pk=job.scope)
    job.report(0, gettext("Screening and scoring %(question)s") % {"question": question.title})
    if any([screen_some(question), score_some(question)]):
        enqueue(REFIT_QUESTION, question.pk)
    job.report(0.5, gettext("Ranking %(question)s") % {"question": question.title})
    rank_question(question)
    enqueue_judging([question])
    job.report(1, question.title)


def catch_up(job: Job) -> None:
    """Looks in on a model that was loading or unavailable, then refits the questions that were waiting for it."""
    if not options.ENCODER:
        return
    wait_briefly(1)
    # Imports can be large, so they are left to the nightly queue.
    written = Explanation.objects.exclude(origin=Explanation.Origin.IMPORTED)
    questions = written.values_list("question", flat=True).distinct()
    try:
        loaded_encoder(wait=False)
    except NotLoaded:
        if encoder_has_failed():
            enqueue_all(REFIT_QUESTION, questions.filter(verdict=Explanation.Verdict.PENDING))
        job.report(1, gettext("The encoder is not ready yet"))
        return
    behind = {*questions.filter(verdict__in=UNSCREENED), *questions_to_score(written.filter(author__isnull=False))}
    enqueue_all(REFIT_QUESTION, behind)
    job.report(1, gettext("Queued %(count)s questions") % {"count": len(behind)})


def rank_question(question: Question) -> None:
    settings = CourseRanking.of(question.course_id)
    # CrowdBT shares each student's reliability across questions, so it cannot fit one alone.
    siblings = (
        list(question.course.questions.values_list("pk", flat=True)) if settings.method == "crowdbt" else [question.pk]
    )
    stored = load_votes(siblings)
    if stored.rows:
        ranking = rank(stored.votes, settings.method, stored.priors, settings.effects or {})
        Fit(stored, ranking, settings).publish(question)
        refresh_hints(question, stored)


def refit_course(job: Job) -> None:
    course = Course.objects.get(pk=job.scope)
    settings = CourseRanking.of(course.pk)
    questions = list(course.questions.filter(explanations__isnull=False).distinct().select_related("latest"))
    if not questions:
        return
    for done, question in enumerate(questions):
        job.report(
            0.5 * done / len(questions), gettext("Screening and scoring %(question)s") % {"question": question.title}
        )
        screen_all(question)
        score_all(question)
    stored = load_votes([question.pk for question in questions])
    learned = rank(stored.votes, "choice", stored.priors)
    fit = Fit(stored, learned if settings.method == "choice" else rank(stored.votes, settings.method), settings)
    for done, question in enumerate(questions):
        job.report(0.5 + 0.4 * done / len(questions), gettext("Ranking %(question)s") % {"question": question.title})
        fit.publish(question)
        rebuild_hints(question, stored)
    rebuild_traits(course, stored)
    enqueue_judging(questions)
    job.report(0.9, gettext("Checking the ranking methods"))
    _store_reliability(course, stored, learned)
    learning = {
        "effects": learned.effects and learned.effects.to_json(),
        "validity": _validity(stored),
        "fitted_at": timezone.now(),
    }
    CourseRanking.objects.update_or_create(course=course, defaults=learning)
    job.report(
        1,
        gettext("%(course)s: %(questions)s questions, %(explanations)s explanations")
        % {"course": course.title, "questions": len(questions), "explanations": len(stored.rows)},
    )


def _validity(stored: StoredVotes) -> dict[str, object]:
    words = np.array([len(row.text.split()) for row in stored.rows])
    reference = np.array([row.reference_score for row in stored.rows], dtype=float)
    internal, external = internal_validity(stored.votes, words), external_validity(stored.votes, reference, words)
    # Drawn here, so that a web process needs no plotting library.
    return {
        "internal": internal,
        "external": external,
        "plot": validity_svg(internal, external) if internal or external else "",
    }


def _store_reliability(course: Course, stored: StoredVotes, learned: Ranking) -> None:
    members = {number: voter for number, voter in enumerate(stored.voters) if isinstance(voter, int)}
    agreement, care = rank(stored.votes, "crowdbt").reliability if members else None, learned.reliability
    votes = Counter(stored.votes.reviews.voter.tolist())
    with share_course(course.pk, "reliability"):
        remaining = set(course.members.values_list("pk", flat=True))
        Reliability.objects.filter(member__course=course).delete()
        if agreement is not None and care is not None:
            Reliability.objects.bulk_create(
                Reliability(member_id=member, agreement=agreement[number], care=care[number], votes=votes[number])
                for number, member in members.items()
                if votes[number] and member in remaining
            )

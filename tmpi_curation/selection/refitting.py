"""The two refits: one question within seconds, and a whole course each night."""

from collections import Counter
from typing import Any

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext

from peerlight.courses.models import Course, Question
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import CourseRanking, Reliability
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.plots import validity_svg
from tmpi_curation.ranking.results import Ranking
from tmpi_curation.ranking.validity import external_validity, internal_validity
from tmpi_curation.scoring.crowding import Stopwatch
from tmpi_curation.scoring.profiles import rebuild_hints, rebuild_traits, refresh_hints
from tmpi_curation.screening.job import read_all_texts, read_new_texts
from tmpi_curation.selection.publishing import Fit
from tmpi_curation.selection.stored_votes import StoredVotes, load_votes


def refit_question(job: Job) -> None:
    question = Question.objects.select_related("latest").get(pk=job.scope)
    job.report(0, gettext("Screening and scoring %(question)s") % {"question": question.title})
    watch = Stopwatch()
    if not read_new_texts(question):
        enqueue(REFIT_QUESTION, question.pk)
    job.report(0.5, gettext("Ranking %(question)s") % {"question": question.title})
    rank_question(question)
    job.report(1, question.title)
    watch.rest_if_crowded()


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
        read_all_texts(question)
    stored = load_votes([question.pk for question in questions])
    learned = rank(stored.votes, "choice", stored.priors)
    fit = Fit(stored, learned if settings.method == "choice" else rank(stored.votes, settings.method), settings)
    for done, question in enumerate(questions):
        job.report(0.5 + 0.4 * done / len(questions), gettext("Ranking %(question)s") % {"question": question.title})
        fit.publish(question)
        rebuild_hints(question, stored)
    rebuild_traits(course, stored)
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


def _validity(stored: StoredVotes) -> dict[str, Any]:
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

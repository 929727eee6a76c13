"""Chances on the questions still to be answered, from the stored model and the newest answers."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from highlights.kinds import COMPREHENSION, PREDICT_COURSE, STUDY_READING
from highlights.model.pooled import PooledModel, fit_pooled
from highlights.models import Forecast, Reading
from highlights.predictions.history import History
from highlights.predictions.matching import match_questions
from highlights.predictions.tables import answered_table, waiting_table
from peerlight.courses.models import Activity, Course, Member
from peerlight.courses.models.courses import counted
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.store import active_model, store_model

# Long enough for extensions.
FORECAST_AFTER_DUE = timedelta(days=21)


def for_student(job: Job) -> None:
    if not (member := Member.objects.filter(pk=job.scope).first()):
        return
    if stored := active_model(COMPREHENSION, member.course_id):
        forecast(History(member.course_id, member.pk), stored)
    else:
        enqueue(PREDICT_COURSE, member.course_id)


def for_course(job: Job) -> None:
    course_id = int(job.scope)
    if not Course.objects.filter(pk=course_id).exists():
        return
    history = History(course_id)
    # One reading a run, so that a whole book does not hold up the queue.
    if any(match_questions(history, pk) for pk in sorted(readings_in_use(course_id, ever=True))):
        enqueue(PREDICT_COURSE, course_id, wait_seconds=0)
        return
    for reading_id in readings_in_use(course_id) & {link.reading_id for link in history.links.values()}:
        enqueue(STUDY_READING, reading_id)
    if history.links:
        job.report(0.1)
        stored = active_model(COMPREHENSION, course_id) or fit_and_store(history, promote=True)
        job.report(0.3)
        forecast(history, stored)


def readings_in_use(course_id: int, *, ever: bool = False) -> set[int]:
    """The rest of an imported book can wait for the night."""
    activities = Activity.objects.filter(assignment__course=course_id, is_removed=False, assignment__is_archived=False)
    if not ever:
        activities = activities.exclude(assignment__due_at__lt=timezone.now() - FORECAST_AFTER_DUE)
    is_used = Q(is_open=True) | Q(pk__in=activities.values("assigned_reading__reading"))
    is_used |= Q(pk__in=activities.values("question__reading_link__reading"))
    return set(Reading.objects.filter(is_used, course=course_id).values_list("pk", flat=True))


def fit_and_store(history: History, *, promote: bool, **figures: object) -> StoredModel:
    answers = answered_table(history)
    newest = max((each.answered_at.timestamp() for each in history.answered() if each.answered_at), default=0)
    figures |= {"answers": len(answers), "newest_answer": newest}
    data = fit_pooled(answers).to_bytes()
    return store_model(COMPREHENSION, history.course_id, data, name="pooled", figures=figures, promote=promote)


def forecast(history: History, stored: StoredModel) -> None:
    students = Member.objects.filter(counted(), course=history.course_id).values_list("pk", flat=True)
    in_use, now = readings_in_use(history.course_id), timezone.now()
    asked = [question_id for question_id, link in history.links.items() if link.reading_id in in_use]
    seen = {(each.member_id, each.question_id): each for each in history.answers if not each.is_later}
    waiting = [
        (member_id, question_id, answer.seen_at if answer else now)
        for member_id in ([history.member_id] if history.member_id else students)
        for question_id in asked
        if (answer := seen.get((member_id, question_id))) is None or answer.correct is None
    ]
    if not waiting:
        return
    model = PooledModel.from_bytes(stored.read())
    if len(answered := answered_table(history)):
        model = model.with_students(answered)
    predicted = zip(
        *(column.round(4).tolist() for column in model.predict(waiting_table(history, waiting))), strict=True
    )
    chances: defaultdict[tuple[int, int], dict[int, tuple[float, ...]]] = defaultdict(dict)
    for (member_id, question_id, _), chance in zip(waiting, predicted, strict=True):
        chances[member_id, history.links[question_id].reading_id][question_id] = chance
    with share_course(history.course_id, "forecasts"):
        # Erasing a student takes the course's models too, and asks for new forecasts.
        if not StoredModel.objects.filter(pk=stored.pk).exists():
            return
        remaining = set(Member.objects.filter(pk__in={pk for pk, _ in chances}).values_list("pk", flat=True))
        Forecast.objects.bulk_create(
            [
                Forecast(member_id=member_id, reading_id=reading_id, chances=own, model=stored)
                for (member_id, reading_id), own in chances.items()
                if member_id in remaining
            ],
            500,
            update_conflicts=True,
            unique_fields=["member", "reading"],
            update_fields=["chances", "model"],
        )

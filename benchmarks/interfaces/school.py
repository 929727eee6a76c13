"""A simulated course that uses every feature, so that no page is timed empty."""

import io
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Concat, Mod
from django.utils import timezone
from django.utils.module_loading import import_string
from PIL import Image

from benchmarks.courses import SimulatedCourse, build_course
from benchmarks.interfaces.readings import add_readings
from benchmarks.rows import in_a_hurry, insert_rows
from highlights.models import Analysis, Forecast
from peerlight.courses.models import Attempt, Course, Invitation, Member, Question
from peerlight.courses.people.membership import invite
from peerlight.courses.questions.images import store_image
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.kinds import KINDS
from peerlight.jobs.models import Job
from peerlight.jobs.running import run_waiting_jobs
from peerlight.lti.models import LmsCourse, Platform
from tmpi_curation.models import CourseRanking, CourseTraits, Explanation

PASSWORD = "simulated-password"
# One in so many: students with an extension or an override, places not yet taken, explanations that need a look.
ADJUSTED, UNCLAIMED, WITHHELD, REPORTED = 20, 10, 50, 500
FITTED = 2


class Size(NamedTuple):
    name: str
    students: int
    questions: int


SMALL, USUAL, LARGE = SIZES = Size("small", 60, 10), Size("usual", 600, 100), Size("large", 6000, 100)


def course_of(size: Size) -> Course:
    """Built unless the data folder has it from an earlier run."""
    return Course.objects.filter(title=_title(size)).first() or _build(size)


def _title(size: Size) -> str:
    return f"Simulated {size.name} course"


def _build(size: Size) -> Course:
    elsewhere = None if size == SMALL else course_of(SMALL)
    rng = np.random.default_rng()
    with in_a_hurry(), transaction.atomic():
        built = build_course(
            size.students, size.questions, misleading=[size.questions - 1], fitted=FITTED, seed=int(rng.integers(2**32))
        )
        add_readings(built, rng)
        for add in (_add_people, _add_adjustments, _add_moderation, _add_lms, _add_library, _add_lecture):
            add(built)
    course = built.course
    # Reminders and retraining leave out a course that is marked as simulated.
    Course.objects.filter(pk=course.pk).update(is_simulated=False, reminder_hours=48)
    if elsewhere:
        _borrow_nights_work(built, elsewhere, rng)
    else:
        work("refit_course", course.pk)
        work("refit_comprehension", course.pk)
    work("predict_course", course.pk)
    run_waiting_jobs(["predict_course", "study_reading"])
    if not Forecast.objects.filter(reading__course=course).exists():
        raise RuntimeError("The jobs made no predictions, so the reading pages would be timed empty.")
    work("count_course", course.pk)
    for activity in built.activities[-10:]:
        work("group_reasoning", activity.question_id)
    Job.objects.unfinished().delete()
    course.refresh_from_db()
    course.title = _title(size)
    course.save()
    return course


def work(kind: str, scope: object) -> None:
    import_string(KINDS[kind].function)(Job.objects.create(kind=kind, scope=str(scope), state=Job.State.DONE))


def _pks(built: SimulatedCourse) -> np.ndarray:
    return np.array([student.pk for student in built.students])


def _add_people(built: SimulatedCourse) -> None:
    course = built.course
    invite(course, "student")
    newcomer = User.objects.create(username=f"simulated-{course.pk}-newcomer")
    Member.objects.create(course=course, user=newcomer, name="Simulated newcomer")
    User.objects.get_or_create(username="simulated-admin", is_superuser=True, is_staff=True)
    User.objects.get_or_create(username="simulated-stranger")
    accounts = User.objects.filter(username__startswith="simulated-")
    accounts.update(password=make_password(PASSWORD), email=Concat("username", Value("@example.invalid")))
    course.members.update(allows_research=True, allows_reuse=True)
    places = Member.objects.bulk_create(
        # The first few are students who joined by the class's link, and so can be matched.
        Member(course=course, name=f"Simulated place {number}", email=f"{name}@example.invalid")
        for number in range(len(built.students) // UNCLAIMED)
        for name in [f"simulated-{course.pk}-{number + 1}" if number % 2 else f"place-{number}"]
    )
    Invitation.objects.bulk_create(Invitation(course=course, role="student", member=place) for place in places)


def _add_adjustments(built: SimulatedCourse) -> None:
    Member.objects.filter(pk__in=_pks(built)[2::ADJUSTED].tolist()).update(extra_hours=24)
    for week, assignment in enumerate(built.assignments):
        assert assignment.due_at
        extended, overridden = _pks(built)[week::ADJUSTED], _pks(built)[week + 1 :: ADJUSTED]
        common = {"assignment_id": assignment.pk, "reason": "Illness", "course_id": built.course.pk}
        later = assignment.due_at + timedelta(days=2)
        if assignment != built.assignments[-1]:
            # So that some of the work was late.
            assignment.due_at, assignment.late_hours, assignment.late_penalty = later - timedelta(hours=78), 48, 10
            assignment.save()
        insert_rows("peerlight_courses.Extension", len(extended), member_id=extended, due_at=later, **common)
        insert_rows("peerlight_courses.Adjustment", len(overridden), member_id=overridden, percent=80, **common)
        entry = {"kind": "override", "after": 80, "actor_name": built.teacher.name}
        insert_rows("peerlight_courses.AuditEntry", len(overridden), member_id=overridden, **entry, **common)


def _add_moderation(built: SimulatedCourse) -> None:
    written = Explanation.objects.filter(question__course=built.course)
    turns = written.alias(withheld=Mod(F("pk"), WITHHELD), reported=Mod(F("pk"), REPORTED))
    turns.filter(withheld=1).update(verdict="withheld", withheld_for="no_reasoning")
    junk = written.filter(verdict="withheld").values("attempt")
    Attempt.objects.filter(pk__in=junk).update(credit="missing", non_attempt="no_reasoning")
    reported = np.array(turns.filter(reported=2).values_list("pk", flat=True))
    flag = {"reporter_id": built.students[-1].pk, "reason": "off-task"}
    insert_rows("peerlight_peer.Flag", len(reported), explanation_id=reported, **flag)


def _add_lms(built: SimulatedCourse) -> None:
    """Its addresses are filled in once the stand-in LMS has a port."""
    platform, _ = Platform.objects.get_or_create(name="Simulated LMS")
    lms_course = LmsCourse.objects.create(course=built.course, platform=platform, context_id=str(built.course.pk))
    people = np.append(_pks(built), built.teacher.pk)
    columns = {"member_id": people, "subject": np.char.add("s", people.astype(str)), "launched_at": timezone.now()}
    insert_rows("peerlight_lti.LmsMember", len(people), lms_course_id=lms_course.pk, **columns)
    for assignment in built.assignments:
        lms_course.placements.create(assignment=assignment)
        column = lms_course.columns.create(assignment=assignment, url=str(assignment.pk))
        scores = {"person_id": _pks(built), "percent": 50, "state": "sent"}
        insert_rows("peerlight_lti.Score", len(built.students), column_id=column.pk, **scores)


def _add_library(built: SimulatedCourse) -> None:
    """A colleague's shared questions, and a few of the course's own that are not assigned yet."""
    png = io.BytesIO()
    Image.effect_noise((400, 300), 50).save(png, "PNG")
    colleagues = Course.objects.create(title=f"Simulated library {built.course.pk}")
    for course, count in ((colleagues, len(built.activities)), (built.course, 10)):
        image = store_image(course.pk, png.getvalue())
        for number in range(count):
            stem = f"A cart of ${number + 1}$ kg rolls down ramp {course.pk}. What pushes it? ![A ramp]({image})"
            choices = [ChoiceDraft("Its weight", is_correct=True), ChoiceDraft("The ramp"), ChoiceDraft("Nothing")]
            save_question(Question(course=course, is_shared=course == colleagues), QuestionDraft(stem, choices))


def _add_lecture(built: SimulatedCourse) -> None:
    """The first question becomes a live one that the whole class has answered, with its results still to come."""
    activity = built.activities[0]
    activity.kind, activity.assignment = "live", built.course.assignments.create(title="Lecture")
    activity.save()
    activity.attempts.update(finished_at=None, final_choice=None, is_complete=False)
    built.course.live_rounds.create(activity=activity, phase="review")


def _borrow_nights_work(built: SimulatedCourse, elsewhere: Course, rng: np.random.Generator) -> None:
    """A night's work on a large course takes many minutes, and what it stores for these pages is no larger."""
    for model, fields in (
        (CourseRanking, ("effects", "validity", "fitted_at")),
        (CourseTraits, ("findings",)),
        (Analysis, ("evaluation", "evaluated_at")),
    ):
        stored = model.objects.values(*fields).get(course=elsewhere)
        model.objects.update_or_create(course=built.course, defaults=stored)
    count = len(built.students)
    shares = {name: rng.beta(8, 2, count) for name in ("agreement", "care")}
    with transaction.atomic():
        insert_rows("peerlight_peer.Reliability", count, member_id=_pks(built), votes=len(built.activities), **shares)

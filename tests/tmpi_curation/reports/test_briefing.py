import csv
import io
import json
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook
from pytest_django.asserts import assertContains, assertNotContains

from benchmarks.courses import build_course
from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Adjustment, Assignment, Attempt, Choice, Extension, Member
from peerlight.courses.privacy.personal import erase_member, personal_data
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_waiting_jobs
from peerlight.ml.encoder import DEFAULT_ENCODER
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, make_user, signed_in
from tmpi_curation.models import Explanation
from tmpi_curation.models.reports import BriefingSubscription, CourseFigures, Habit, Reasoning
from tmpi_curation.reports import kinds
from tmpi_curation.reports.freshness import courses_to_count, questions_to_group
from tmpi_curation.reports.watching import rebuild_reports

KINDS = [kind.name for kind in (kinds.WATCH_REPORTS, kinds.COUNT_COURSE, kinds.GROUP_REASONING, kinds.MAIL_BRIEFING)]


def a_minute_passes():
    Job.objects.filter(state=Job.State.DONE).delete()
    CourseFigures.objects.update(next_count_at=timezone.now())
    enqueue(kinds.WATCH_REPORTS)
    run_waiting_jobs([*KINDS, "deliver_mail"])


def catch_up(classroom):
    classroom.work()
    a_minute_passes()
    assert not Job.objects.filter(state=Job.State.FAILED).values_list("error")[:1]


def finished(classroom, choice, text, **options):
    student = classroom.answered(choice, text, **options)
    student.act("vote", pick="own") if student.shown() else student.act("finish")
    return student


def briefing(classroom):
    return classroom.teacher.get("briefing", classroom.assignment.pk)


def rows_of(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


class Simulated:
    def __init__(self, *size, **options):
        self.built = build_course(*size, **options)
        rebuild_reports(self.built.course)
        self.client = signed_in(self.built.teacher.user)
        self.assignment, self.question = self.built.assignments[-1].pk, self.built.activities[-1].question_id

    def get(self, name, *args, **query):
        return self.client.get(reverse(f"peerlight:{name}", args=[self.built.course.pk, *args]), query)

    @property
    def pages(self):
        """With each one's arguments and tables."""
        return {
            "reports": ((), []),
            "briefing": ((self.assignment,), ["briefing", "reasoning"]),
            "question_report": ((self.question,), ["choices", "transitions", "reasoning"]),
            "explanations": ((self.question,), ["explanations"]),
            "question_quality": ((), ["quality"]),
            "course_progress": ((), ["weeks", "sections"]),
            "student_reports": ((), ["students"]),
            "student_history": ((self.built.students[0].pk,), ["history"]),
        }


def test_the_briefing_leads_with_planted_faults_and_follows_a_corrected_key_at_once(db):
    course = Simulated(200, 10, wrong_keys=[0], misleading=[1])
    miskeyed, misled = course.built.activities[:2]
    topics = course.get("api_briefing", course.assignment).json()["questions"]
    assert (
        [topic["activity"] for topic in topics if topic["priority"] == "CHECK_KEY"]
        == [topics[0]["activity"]]
        == [miskeyed.pk]
    )
    accused = {
        topic["activity"]: topic["movers"]["to_wrong"][0]["id"] for topic in topics if "misled" in topic["concerns"]
    }
    assert accused[misled.pk] == course.built.misleading[1]
    assertContains(course.get("briefing", course.assignment), "students who do well on other questions chose B")

    likely_key = course.get("api_question_quality").json()["results"][0]["likely_key"]
    miskeyed.question.choices.update(is_correct=False)
    Choice.objects.filter(pk=likely_key).update(is_correct=True)
    assertNotContains(course.get("briefing", course.assignment), "Check the key")


def test_planted_habits_are_found_with_their_reasons(db):
    course = Simulated(200, 20, per_assignment=5)
    planted = dict(zip((student.pk for student in course.built.students), course.built.habits, strict=True))
    for kind, habit in [("stopped", "stops"), ("rushes", "rushes"), ("switches", "switches"), ("sticks", "sticks")]:
        found = {row["id"] for row in course.get("api_student_reports", habit=kind).json()["results"]}
        assert found == {pk for pk in planted if planted[pk] == habit} != set()
    assertContains(course.get("briefing", course.assignment), "Did nothing in the last assignment.")

    extended, excused, *others = Member.objects.filter(habits__kind="stopped")
    missed = course.built.assignments[2]
    Extension.objects.create(assignment=missed, member=extended, due_at=timezone.now() + timedelta(days=1))
    Adjustment.objects.create(assignment=missed, member=excused, is_excused=True, reason="Ill")
    rebuild_reports(course.built.course)
    assert set(Member.objects.filter(habits__kind="stopped")) == set(others)


def test_every_report_takes_the_same_queries_at_any_size_and_every_table_exports(db):
    counts = []
    for size in [(60, 5), (150, 12)]:
        course = Simulated(*size, per_assignment=size[1], misleading=[size[1] - 1])
        counts.append({})
        for page, (args, _) in course.pages.items():
            for name in (page, f"api_{page}"):
                with CaptureQueriesContext(connection) as queries:
                    assert course.get(name, *args).status_code == 200
                counts[-1][name] = len(queries)
    assert counts[0] == counts[1]
    assert counts[1]["question_report"] <= 15
    for page, (args, tables) in course.pages.items():
        for table in tables:
            assertContains(course.get(page, *args), f"export={table}.csv")
            rows = rows_of(course.get(page, *args, export=f"{table}.csv"))
            sheet = load_workbook(io.BytesIO(course.get(page, *args, export=f"{table}.xlsx").getvalue())).active
            assert sheet.max_row == len(rows) > 1
            assert {len(row) for row in rows} == {sheet.max_column}
    assert course.get("reports", export="questions.pdf").status_code == 404


def test_totals_agree_with_the_attempts(db):
    course = Simulated(40, 6, per_assignment=2)
    section = course.built.course.sections.first()
    attempts = Attempt.objects.filter(member__section=section)
    progress = course.get("api_course_progress", section=section.pk).json()
    assert sum(week["finished"] for week in progress["weeks"]) == progress["sections"][0]["finished"] == len(attempts)
    right = attempts.filter(final_choice__is_correct=True).count()
    assert progress["sections"][0]["final_right_percent"] == pytest.approx(100 * right / len(attempts))
    student = course.built.students[0]
    history = course.get("api_student_history", student.pk).json()
    firsts = [entry["first_is_right"] for entry in history["questions"] if entry["first_choice"]]
    assert sum(firsts) == student.attempts.filter(first_choice__is_correct=True).count()
    assert history["student"]["first_right_percent"] == pytest.approx(100 * sum(firsts) / len(firsts))


def test_every_report_has_something_to_say_before_any_work(db):
    course = Simulated(3, 1, answering=0)
    for page, (args, _) in course.pages.items():
        assert {course.get(name, *args).status_code for name in (page, f"api_{page}")} == {200}
    assert course.get("api_reasoning", course.question).json()["state"] is None
    assertContains(course.get("briefing", course.assignment), "Nobody has finished a question yet")


def test_the_watch_follows_new_work_and_then_rests(classroom):
    assertContains(briefing(classroom), "have not been worked out yet")
    assertContains(
        classroom.teacher.get("assignment", classroom.assignment.pk), classroom.url("briefing", classroom.assignment.pk)
    )
    for count in (1, 2):
        finished(classroom, classroom.wrong, WRONG_TEXTS[count])
        catch_up(classroom)
        assertContains(briefing(classroom), f"{count} of {count} have taken part")
        CourseFigures.objects.update(next_count_at=timezone.now())
        assert not courses_to_count() and not questions_to_group()
    for words in ("Only 2 students have finished", "text models are turned off"):
        assertContains(briefing(classroom), words)
    assert Job.objects.filter(kind=kinds.WATCH_REPORTS.name).count() == 1

    dropped = finished(classroom, classroom.right, RIGHT_TEXTS[0])
    assertContains(classroom.teacher.post("briefing", classroom.assignment.pk), "Updating…")
    run_waiting_jobs(KINDS)
    assertContains(briefing(classroom), "3 of 3 have taken part")
    classroom.teacher.post("change_member", dropped.member.pk, action="remove")
    catch_up(classroom)
    assertContains(briefing(classroom), "2 of 2 have taken part")
    assertContains(classroom.teacher.get("student_history", dropped.member.pk), "Has left")


@pytest.mark.parametrize("how", ["hidden", "paused", "withheld", "unshared", "erased", "dropped"])
def test_a_quotation_goes_at_once_with_no_job_run(classroom, how):
    author = finished(classroom, classroom.wrong, WRONG_TEXTS[0])
    finished(classroom, classroom.other, WRONG_TEXTS[1], shared=False)
    catch_up(classroom)
    assertContains(briefing(classroom), WRONG_TEXTS[0])
    assertNotContains(briefing(classroom), WRONG_TEXTS[1])
    assert "truck" not in json.dumps(list(Reasoning.objects.values()), default=str)
    changes = {"withheld": {"verdict": "withheld"}, "unshared": {"is_shared": False}}
    if how == "erased":
        erase_member(author.member)
    elif how == "dropped":
        Member.objects.filter(pk=author.member.pk).update(is_active=False)
    else:
        Explanation.objects.filter(author=author.member).update(**changes.get(how, {"decision": how}))
    for name, query in [("briefing", {}), ("api_briefing", {}), ("briefing", {"export": "reasoning.csv"})]:
        assertNotContains(classroom.teacher.get(name, classroom.assignment.pk, **query), WRONG_TEXTS[0])


def test_a_quiz_question_is_briefed_and_each_assignment_counts_its_own_answers(classroom):
    later = Assignment.objects.create(course=classroom.course, title="Week 2")
    (quiz,) = add_questions(later, [classroom.question], "quiz")
    students = [classroom.enrol() for _ in range(10)]
    for number, student in enumerate(students):
        student.post("quiz", quiz.pk, version=1, choice=classroom.right if number < 4 else classroom.wrong)
    catch_up(classroom)
    assertContains(classroom.teacher.get("briefing", later.pk), "6 of 10 ended on a wrong answer.")
    assertContains(briefing(classroom), "Nobody has finished")
    assertContains(classroom.teacher.get("student_history", students[0].member.pk), "Answered B")
    assert classroom.teacher.get("question_report", classroom.question.pk).url == classroom.url("quiz_report", quiz.pk)

    students[9].answer(classroom.right, RIGHT_TEXTS[0])
    students[9].act("finish")
    catch_up(classroom)
    (quality,) = classroom.teacher.get("api_question_quality").json()["results"]
    assert (quality["counts"]["students"], quality["counts"]["first_right_percent"]) == (10, 40)


def test_explanations_are_searched_and_narrowed(classroom):
    right, wrong = classroom.seed()
    wrong.page()
    wrong.vote_for(right)
    classroom.answered(classroom.other, "=SUM(A1) <b>bumpers</b> are stiffer on the small car than on the lorry.")
    right.member.section = section = classroom.course.sections.create(name="Tuesday")
    right.member.save()
    classroom.work()

    def authors(**query):
        return [
            row["author"]
            for row in classroom.teacher.get("api_explanations", classroom.question.pk, **query).json()["results"]
        ]

    assert authors(q="OPPOSITE newton") == authors(show="B") == authors(section=section.pk) == [right.member.pk]
    assert authors(show="switched") == [wrong.member.pk]
    assert authors(order="moved")[0] == authors(order="newest")[-1] == right.member.pk
    assert authors(q="%") == authors(like=10**30) == []
    for bad in ({"section": "0"}, {"q": "\0"}, {"order": "pk"}):
        assert classroom.teacher.get("api_explanations", classroom.question.pk, **bad).status_code == 400
        assertContains(classroom.teacher.get("explanations", classroom.question.pk, **bad), 'role="alert"')
    page = classroom.teacher.get("explanations", classroom.question.pk)
    assertContains(page, "Too few votes to judge")
    assertNotContains(page, "<b>bumpers")
    _, row = rows_of(
        classroom.teacher.get("explanations", classroom.question.pk, q="bumpers", export="explanations.csv")
    )
    assert row[2].startswith("'=SUM")


def test_reasoning_is_grouped_by_meaning_with_the_real_encoder(transactional_db, classroom, settings):
    heavier = [
        WRONG_TEXTS[0],
        "More mass means more force, by F = ma.",
        "Force grows with mass and the truck is heavier.",
    ]
    damage = [
        WRONG_TEXTS[1],
        "The car gets wrecked and the truck is barely dented.",
        "There is far more damage to the car.",
    ]
    lucky = ["My teacher told us this in high school.", "I remember our teacher saying so in class last year."]
    for choice, texts in [(classroom.wrong, heavier + damage), (classroom.right, lucky)]:
        for text in texts:
            finished(classroom, choice, text)
    classroom.work()
    classroom.question.versions.update(expert_explanation=RIGHT_TEXTS[1])
    settings.PEERLIGHT_ENCODER = DEFAULT_ENCODER
    rebuild_reports(classroom.course)
    wrong, right, _ = classroom.teacher.get("api_reasoning", classroom.question.pk).json()["choices"]
    found = [
        classroom.teacher.get("api_explanations", classroom.question.pk, like=line["example"])
        for line in wrong["lines"]
    ]
    assert {frozenset(row["text"] for row in each.json()["results"]) for each in found} == {
        frozenset(heavier),
        frozenset(damage),
    }
    assert [(line["students"], line["is_unlike_expert"]) for line in right["lines"]] == [(2, True)]
    assertContains(briefing(classroom), "3 argued like this", count=2)


def test_a_night_skips_a_course_until_work_is_done_or_a_students_own_deadline_passes(classroom, monkeypatch):
    def is_rebuilt():
        before = list(CourseFigures.objects.values_list("as_of"))
        enqueue(kinds.REBUILD_REPORTS, classroom.course.pk, may_skip=True)
        run_waiting_jobs([kinds.REBUILD_REPORTS.name])
        return list(CourseFigures.objects.values_list("as_of")) != before

    now, late = timezone.now(), classroom.enrol()
    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    finished(classroom, classroom.right, RIGHT_TEXTS[0])
    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    Assignment.objects.update(due_at=now)
    Extension.objects.create(assignment=classroom.assignment, member=late.member, due_at=now + timedelta(days=1))
    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=2))
    assert is_rebuilt()


def test_a_finished_reading_is_counted_within_the_minute(classroom):
    reading = classroom.assignment.activities.create(kind="reading", position=2, label="Chapter 4")
    student = classroom.enrol()
    a_minute_passes()
    Attempt.objects.create(activity=reading, member=student.member, finished_at=timezone.now())
    a_minute_passes()
    assert classroom.teacher.get("api_briefing", classroom.assignment.pk).json()["taking_part"] == 1
    assertContains(briefing(classroom), "<strong>1</strong> of 1 finished")
    assertContains(briefing(classroom), "Chapter 4")


class TestMail:
    @pytest.fixture(autouse=True)
    def subscribed(self, classroom, settings):
        settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "https://peerlight.example.org"
        User.objects.filter(pk=classroom.teacher.member.user_id).update(email="teacher@example.org")
        assertContains(classroom.teacher.post("briefing", classroom.assignment.pk, mail="on"), "Stop emailing me")
        self.student = finished(classroom, classroom.wrong, WRONG_TEXTS[0])
        classroom.work()

    def falls_due(self):
        Assignment.objects.update(due_at=timezone.now())
        a_minute_passes()

    def test_it_is_sent_once_at_the_due_time_without_names_or_words(self, classroom, mailoutbox):
        Assignment.objects.update(due_at=timezone.now() + timedelta(hours=1), title="Forces &\nmotion")
        a_minute_passes()
        assert mailoutbox == []
        self.falls_due()
        enqueue(kinds.MAIL_BRIEFING, classroom.assignment.pk)
        self.falls_due()
        (message,) = mailoutbox
        assert (message.to, message.subject) == (["teacher@example.org"], "Briefing: Forces & motion (Mechanics)")
        assert "https://peerlight.example.org" + classroom.url("briefing", classroom.assignment.pk) in message.body
        assert "1 of 1 students" in message.body
        assert WRONG_TEXTS[0] not in message.body and self.student.member.name not in message.body

    @pytest.mark.parametrize("why", ["unsubscribed", "left", "subscribed too late", "no mail"])
    def test_it_is_not_sent(self, classroom, mailoutbox, settings, why):
        if why == "unsubscribed":
            classroom.teacher.api("put", "api_briefing_subscription", is_subscribed=False)
        elif why == "left":
            Member.objects.filter(role="teacher").update(is_active=False)
        elif why == "subscribed too late":
            BriefingSubscription.objects.update(created_at=timezone.now() + timedelta(minutes=1))
        else:
            settings.PEERLIGHT_SENDS_MAIL = False
            assert classroom.teacher.api("put", "api_briefing_subscription", is_subscribed=True).status_code == 409
        self.falls_due()
        assert mailoutbox == []


def test_the_django_admin_leads_to_the_reports_and_a_student_can_read_what_is_said_of_them(classroom):
    client = signed_in(make_user(is_staff=True, is_superuser=True))
    assertContains(
        client.get(reverse("admin:peerlight_peer_coursereports_changelist")), classroom.url("question_quality")
    )
    assert client.post(classroom.url("briefing", classroom.assignment.pk), {"mail": "on"}).status_code == 302
    student = classroom.enrol()
    Habit.objects.create(member=student.member, kind="switches", times=5, out_of=6)
    assert personal_data(student.member)["habits"] == ["Changed their answer in 5 of the last 6 reviews."]

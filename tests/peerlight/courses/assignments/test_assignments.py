from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertRedirects

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Course, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import RIGHT_TEXTS, Classroom, make_user, signed_in

FIELDS = {"title": "Week 2", "grace_minutes": 0, "explanations_shown": 6}
FIELDS |= {"completion_weight": 50, "first_answer_weight": 0, "final_answer_weight": 50}


@pytest.fixture
def second(classroom):
    question = save_question(
        Question(course=classroom.course), QuestionDraft("Next?", [ChoiceDraft("a"), ChoiceDraft("b")])
    )
    return add_questions(classroom.assignment, [question], "peer")[0]


def test_times_are_typed_in_the_courses_zone(classroom):
    Course.objects.update(time_zone="America/Toronto")
    classroom.teacher.post("new_assignment", **FIELDS, due_at="2030-07-01T23:00")
    assert Assignment.objects.get(title="Week 2").due_at == datetime(2030, 7, 2, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"opens_at": "2030-01-02T00:00", "due_at": "2030-01-01T00:00"}, "due after it opens"),
        ({"first_answer_weight": 10}, "add up to 100"),
    ],
)
def test_a_faulty_assignment_is_explained(classroom, fields, message):
    assertContains(classroom.teacher.post("new_assignment", **FIELDS | fields), message)


def test_continuing_follows_the_teachers_order(classroom, second):
    student = classroom.enrol()
    assertRedirects(student.get("continue_assignment", classroom.assignment.pk), classroom.activity.get_absolute_url())
    classroom.teacher.post("arrange_activity", second.pk, up="")
    assertRedirects(student.get("continue_assignment", classroom.assignment.pk), second.get_absolute_url())


def test_a_removed_question_stops_counting_and_comes_back_with_its_answers(classroom, second):
    student = classroom.answered(classroom.right, RIGHT_TEXTS[0])
    student.act("finish")

    def percent():
        return grade_assignment(classroom.assignment)[student.member.pk].percent

    assert percent() == 50
    classroom.teacher.post("arrange_activity", classroom.activity.pk, remove="")
    assert percent() == 0
    classroom.teacher.post("add_questions", classroom.assignment.pk, questions=[classroom.question.pk], kind="peer")
    assert percent() == 50


def test_ticked_questions_go_into_a_new_assignment_or_an_old_one_without_moving_what_it_has(classroom, second):
    ids = [classroom.question.pk, second.question_id]
    page = classroom.teacher.post("change_questions", action="assign", questions=ids)
    url, client = page.redirect_chain[-1][0], classroom.teacher.client
    assertContains(client.post(url, {"questions": ids, "kind": "quiz", "title": ""}), "Give the new assignment a title")
    client.post(url, {"questions": ids[1:], "kind": "quiz", "title": "Week 2"})
    assert list(Assignment.objects.get(title="Week 2").activities.values_list("question", "kind")) == [(ids[1], "quiz")]
    client.post(url, {"questions": ids[:1], "kind": "quiz", "assignment": classroom.assignment.pk})
    assert list(classroom.assignment.activities.values_list("question", "kind")) == [(pk, "peer") for pk in ids]


def test_nothing_is_assigned_from_or_to_another_course(classroom):
    other = Classroom()
    for question, assignment in [(other.question, classroom.assignment), (classroom.question, other.assignment)]:
        url = f"{classroom.url('assign_questions')}?questions={question.pk}"
        classroom.teacher.client.post(url, {"questions": question.pk, "kind": "peer", "assignment": assignment.pk})
        assert not assignment.activities.filter(question=question).exists()


def test_a_removed_assignment_comes_back_with_its_grades(classroom):
    student = classroom.answered(classroom.right, RIGHT_TEXTS[0])
    student.act("finish")
    assertContains(
        classroom.teacher.post("edit_assignment", classroom.assignment.pk, archive=""), "Removed assignments"
    )
    assert student.get("assignment", classroom.assignment.pk).status_code == 404
    classroom.teacher.post("restore_assignment", classroom.assignment.pk)
    assertContains(student.get("assignment", classroom.assignment.pk), "Your grade so far: 100%")


def test_an_assignments_link_leads_there_only_while_students_can_see_it(classroom):
    link = classroom.teacher.get("assignment", classroom.assignment.pk).context["link"]
    newcomer = signed_in(make_user())
    assertRedirects(newcomer.post(link), classroom.assignment.get_absolute_url())
    Assignment.objects.update(is_published=False)
    assertRedirects(newcomer.get(link), classroom.course.get_absolute_url())


def test_an_assignments_link_serves_only_the_class_once_joining_is_off(classroom):
    link = classroom.teacher.get("assignment", classroom.assignment.pk).context["link"]
    classroom.course.invitations.all().delete()
    assertRedirects(classroom.enrol().client.get(link), classroom.assignment.get_absolute_url())
    assert signed_in(make_user()).post(link).status_code == 404


@pytest.mark.parametrize(("hours_left", "notices"), [(None, 0), (1, 0), (-1, 1)])
def test_a_student_is_told_of_lateness_only_once_late(classroom, hours_left, notices):
    Assignment.objects.update(due_at=hours_left and timezone.now() + timedelta(hours=hours_left), late_hours=24)
    assertContains(classroom.enrol().get("assignment", classroom.assignment.pk), "past due", count=notices)

import threading
from datetime import timedelta

import pytest

from peerlight.courses.assignments.arranging import add_questions, regrade
from peerlight.courses.grading.adjustments import adjust
from peerlight.courses.models import Assignment
from peerlight.jobs.models import Job
from peerlight.lti.calls import transport
from peerlight.lti.grades import outbox
from peerlight.lti.models import Platform, Score
from tests.peerlight.lti.school import School


@pytest.fixture
def graded(school, clock):
    """An activity with a column, and a way to open it as a student."""
    activity, custom = school.place_question()
    return activity, lambda sub="s1", column=5: school.open(sub=sub, custom=custom, column=column)


def change(assignment, **fields):
    Assignment.objects.filter(pk=assignment.pk).update(**fields)
    regrade(assignment)


def test_each_new_score_is_sent_once_in_the_form_that_every_lms_takes(graded, lms, clock):
    activity, student = graded
    student("idle")
    tab = student()
    tab.answer(activity, finish=False)
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 25}
    tab.finish(activity)
    clock.wait(3)
    regrade(activity.assignment)
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 100}
    first, second = (score for _key, _second, score in lms.posted)
    assert first["submission"] == second["submission"]
    assert (first["activityProgress"], second["activityProgress"]) == ("Submitted", "Completed")
    assert (len(lms.calls("scores")), len({call["headers"]["Authorization"] for call in lms.calls("scores")})) == (2, 1)


def test_two_scores_are_stamped_at_least_a_second_apart(graded, lms, clock):
    activity, student = graded
    tab = student()
    tab.answer(activity, finish=False)
    clock.wait(2)
    tab.finish(activity)
    clock.now += timedelta(milliseconds=10)
    outbox.send_grades(Job.objects.create(scope=str(activity.assignment_id)))
    assert len(lms.calls("scores")) == 1
    clock.wait(3)
    assert (lms.gradebook, len(lms.calls("scores"))) == ({("5", "s1"): 100}, 2)


def test_the_newest_grade_arrives_after_an_outage_throttling_and_conflicts(graded, school, lms, clock):
    activity, student = graded
    tabs = [student(f"s{number}") for number in range(3)]
    school.work("lti_course")
    lms.faults["token"] = ["hang up"] * 2
    lms.faults["scores"] = ["hang up", (503, "Down"), (429, "Slow", {"Retry-After": "300"}), *[(409, "Old")] * 4]
    for tab in tabs:
        tab.answer(activity, right=tab is not tabs[0], finish=False)
    clock.wait(5)
    page = school.teacher().get("lti_grades", activity.assignment_id)
    assert (page.context["counts"], "did not answer" in page.text) == ({"waiting": 3}, True)
    for tab in tabs:
        tab.finish(activity)
    clock.wait(300, step=5)
    assert (len(lms.calls("scores")), lms.gradebook) == (3, {})
    clock.wait(200, step=5)
    assert lms.gradebook == {("5", "s0"): 50, ("5", "s1"): 100, ("5", "s2"): 100}
    assert (len(lms.posted), lms.faults) == (3, {"token": [], "scores": []})
    assert set(Score.objects.values_list("state", "error")) == {("sent", "")}


def test_a_call_that_hangs_is_given_up_and_tried_again(graded, lms, clock, monkeypatch):
    activity, student = graded
    student().answer(activity)
    release = threading.Event()
    lms.faults["scores"] = [lambda: release.wait(30) and (500, "")]
    with monkeypatch.context() as patch:
        patch.setattr(transport, "TIMEOUT_SECONDS", 0.3)
        clock.wait(2)
    release.set()
    assert "Timeout" in Score.objects.get().error
    clock.wait(10)
    assert lms.gradebook == {("5", "s1"): 100}


@pytest.mark.parametrize("faults", [[(422, "This course has concluded")], [(409, "This course has concluded")] * 8])
def test_a_lasting_failure_is_shown_to_the_teacher_who_can_resend(graded, school, lms, clock, faults):
    activity, student = graded
    student().answer(activity)
    lms.faults["scores"] = list(faults)
    clock.wait(1500, step=100)
    teacher = school.teacher()
    assert "Failed: 1" in teacher.get("lti_course").text
    assert "This course has concluded" in teacher.get("lti_grades", activity.assignment_id).text
    teacher.post("lti_grades", activity.assignment_id)
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 100}
    lms.gradebook.clear()
    teacher.post("lti_grades", activity.assignment_id, everything="")
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 100}


def test_a_score_waits_until_its_student_may_see_the_key(graded, lms, clock):
    activity, student = graded
    due_at = clock.now + timedelta(hours=1)
    change(activity.assignment, reveal="due", due_at=due_at)
    on_time, extended = student(), student("s2")
    activity.assignment.extensions.create(member=extended.member, due_at=due_at + timedelta(hours=1))
    on_time.answer(activity)
    extended.answer(activity, right=False)
    clock.wait(65 * 60, step=300)
    assert (lms.gradebook, set(Score.objects.values_list("state", "percent"))) == ({}, {("held", None)})
    clock.wait(15 * 60, step=300)
    assert lms.gradebook == {("5", "s1"): 100}
    clock.wait(3600, step=300)
    assert lms.gradebook == {("5", "s1"): 100, ("5", "s2"): 50}


def test_a_score_that_was_still_waiting_is_held_when_the_teacher_hides_the_key(graded, lms, clock):
    activity, student = graded
    lms.faults["scores"] = [(503, "Down")]
    student().answer(activity)
    clock.wait(2)
    change(activity.assignment, reveal="not-yet")
    clock.wait(60, step=10)
    assert lms.gradebook == {}
    change(activity.assignment, reveal="finishing")
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 100}


def test_a_student_who_has_become_staff_is_not_graded(graded, school, lms, clock):
    activity, student = graded
    student("t9").answer(activity)
    school.teacher("t9")
    clock.wait(3)
    assert not lms.calls("scores")


def test_the_column_is_looked_up_for_a_student_who_came_by_the_courses_page(graded, school, lms, clock):
    activity, _student = graded
    lms.columns += [{"id": f"{lms.url}/2/lineitems/8?type_id=1", "resourceId": "another"}]
    lms.columns += [lms.items[0]["lineItem"] | {"id": f"{lms.url}/2/lineitems/9?type_id=1"}]
    lms.faults["lineitems"] = [(503, "Down")]
    school.open().answer(activity)
    clock.wait(10)
    assert lms.gradebook == {("9", "s1"): 100}


def test_a_link_that_is_pointed_at_something_else_takes_its_column_along(graded, school, lms, clock):
    old, student = graded
    student().answer(old)
    clock.wait(3)
    new, custom = school.place_question()
    school.open(custom=custom, column=5).answer(new, right=False)
    regrade(old.assignment)
    clock.wait(5)
    assert [score["scoreGiven"] for _key, _second, score in lms.posted] == [100, 50]


def test_access_tokens_have_the_right_audience_are_renewed_and_are_never_shared(graded, school, lms, clock):
    activity, student = graded
    lms.audience = "https://api.brightspace.example/auth/token"
    Platform.objects.update(token_audience=lms.audience)
    student().answer(activity)
    clock.wait(3)
    lms.tokens.clear()
    student("s2").answer(activity)
    clock.wait(3)
    other = School(lms, client_id="tool-2", token_audience=lms.audience)
    lms.client_id = "tool-2"
    activity, custom = other.place_question()
    other.open(custom=custom, column=6).answer(activity)
    clock.wait(3)
    assert len(lms.gradebook) == 3
    bearers = [call["headers"]["Authorization"].partition(".")[0] for call in lms.calls("scores")]
    assert bearers == ["Bearer tool-1"] * 3 + ["Bearer tool-2"]


def test_an_override_is_sent_and_an_excusal_is_left_to_the_teacher(graded, school, lms, clock):
    activity, student = graded
    absent, excused = student("s1").member, student("s2").member
    adjust(activity.assignment, absent, 80, "Did it on paper")
    adjust(activity.assignment, excused, None, "Ill")
    clock.wait(3)
    assert lms.gradebook == {("5", "s1"): 80}
    assert "Excused; mark that in the LMS" in school.teacher().get("lti_grades", activity.assignment_id).text


def test_a_first_answer_that_stands_is_sent_at_closing(graded, lms, clock):
    activity, student = graded
    change(activity.assignment, due_at=clock.now + timedelta(hours=1))
    student().answer(activity, finish=False)
    clock.wait(65 * 60, step=300)
    assert lms.gradebook == {("5", "s1"): 25}
    clock.wait(10 * 60, step=300)
    assert (lms.gradebook, lms.posted[-1][2]["activityProgress"]) == ({("5", "s1"): 75}, "Completed")


@pytest.mark.parametrize("reveal", ["due", "not-yet"])
def test_a_score_waits_for_a_key_that_another_assignment_holds(graded, lms, clock, reveal):
    activity, student = graded
    settings = {"reveal": reveal, "due_at": clock.now + timedelta(hours=1)}
    test = Assignment.objects.create(course=activity.assignment.course, title="Test", **settings)
    add_questions(test, [activity.question], "peer")
    student().answer(activity)
    clock.wait(65 * 60, step=300)
    assert (lms.gradebook, Score.objects.get().state) == ({}, "held")
    if reveal == "not-yet":
        change(test, reveal="finishing")
    clock.wait(10 * 60, step=300)
    assert lms.gradebook == {("5", "s1"): 100}

import csv
import io
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.assignments.arranging import add_questions, remove_activity
from peerlight.courses.copying.next_term import roll_over
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Assignment, Attempt, Choice, Member
from peerlight.courses.people.merging import merge_members, preview_merge
from peerlight.courses.privacy.personal import erase_member, personal_data
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tmpi_curation.answering import flow
from tmpi_curation.comparison.estimates import Share
from tmpi_curation.comparison.results import findings_of
from tmpi_curation.live.rounds import move_to
from tmpi_curation.models import Comparison, Explanation, Review

POLICIES = {"first_policy": "most-voted", "second_policy": "random"}
TOLD = "picked for you at random"
UNMARKED = {"completion_weight": 100, "final_answer_weight": 0}
MARKED = {"completion_weight": 50, "final_answer_weight": 50}


@pytest.fixture
def room(classroom):
    """Its comparison is running, with both shortlists built."""
    Assignment.objects.update(**UNMARKED)
    classroom.assignment.refresh_from_db()
    classroom.authors = classroom.seed()
    classroom.teacher.post("comparisons", **POLICIES)
    classroom.work()
    classroom.comparison = Comparison.objects.get()
    return classroom


def reviewer(room, choice=None):
    return room.answered(choice or room.wrong, WRONG_TEXTS[1], shared=False)


def arm_of(student):
    return Review.objects.get(own__author=student.member).arm


def totals(room):
    """Both arms together: wrong answers turned right, then right ones turned wrong."""
    return [Share(*map(sum, zip(f.first, f.second, strict=True))) for f in findings_of(room.comparison)]


def test_students_are_told_first_and_each_review_is_drawn_under_its_stored_arm(room):
    Comparison.objects.update(seed="fixed")
    newcomer = room.enrol()
    assertContains(newcomer.page(), TOLD)
    assert TOLD in newcomer.api("get", "api_peer_state", room.activity.pk).json()["comparison_notice"]
    students = []
    while len({arm_of(each) for each in students}) < 2 and len(students) < 25:
        students.append(reviewer(room))
    assert {arm_of(each) for each in students} == set(POLICIES.values())
    for student in students:
        assert {item.reason for item in student.shown()} == {arm_of(student)}
    page = students[0].page().text
    assert page.index(TOLD) < page.index(RIGHT_TEXTS[0][-20:])


def test_a_second_set_keeps_the_arm(room):
    student = reviewer(room)
    room.answered(room.right, RIGHT_TEXTS[2])
    room.work()
    student.shown().update(was_withdrawn=True)
    student.page()
    assert [item.reason for item in student.shown().filter(is_in_second_set=True)] == [arm_of(student)]


def ask_for_marks_elsewhere(room):
    quiz = Assignment.objects.create(
        course=room.course, completion_weight=0, first_answer_weight=100, final_answer_weight=0
    )
    add_questions(quiz, [room.question], "peer")


def ask_live(room):
    Activity.objects.update(kind="live")
    move_to(Activity.objects.get(), "review")


@pytest.mark.parametrize(
    "change, reason",
    [
        (lambda room: Assignment.objects.update(**MARKED), "The final answer earns marks"),
        (lambda room: Choice.objects.update(is_correct=False), "No answer is the right one"),
        (ask_for_marks_elsewhere, "Another assignment gives marks"),
        (ask_live, "Asked live"),
    ],
)
def test_what_is_left_out(room, change, reason):
    change(room)
    student = reviewer(room)
    assert arm_of(student) == ""
    assertNotContains(student.page(), TOLD)
    assertContains(room.teacher.get("comparison", room.comparison.pk), reason)


def test_nobody_gets_an_arm_until_its_shortlist_is_built(room):
    room.teacher.post("comparison", room.comparison.pk)
    room.teacher.post("comparisons", first_policy="teaching", second_policy="random")
    assert arm_of(reviewer(room)) == ""
    room.work()
    assert arm_of(reviewer(room)) in ("teaching", "random")


def test_marks_cannot_be_put_on_a_compared_answer_even_after_stopping(room):
    reviewer(room)
    room.teacher.post("comparison", room.comparison.pk)
    form = {"title": "Week 1", "grace_minutes": 10, "explanations_shown": 6, "first_answer_weight": 0, **MARKED}
    assertContains(room.teacher.post("edit_assignment", room.assignment.pk, **form), "was in a comparison")
    assert room.teacher.api("patch", "api_assignment", room.assignment.pk, **MARKED).status_code == 409
    assert Assignment.objects.get().final_answer_weight == 0
    first_only = {"completion_weight": 50, "first_answer_weight": 50}
    assert room.teacher.api("patch", "api_assignment", room.assignment.pk, **first_only).status_code == 200

    remove_activity(room.activity)
    assert (
        room.teacher.api("patch", "api_assignment", room.assignment.pk, first_answer_weight=0, **MARKED).status_code
        == 200
    )
    with pytest.raises(Refusal):
        add_questions(Assignment.objects.get(), [room.question], "peer")


def test_a_later_quiz_may_ask_a_compared_question_only_for_taking_part(room):
    reviewer(room)
    with pytest.raises(Refusal, match="was in a comparison"):
        ask_for_marks_elsewhere(room)
    later = Assignment.objects.create(course=room.course, **UNMARKED)
    add_questions(later, [room.question], "peer")
    assert (
        room.teacher.api("patch", "api_assignment", later.pk, completion_weight=0, first_answer_weight=100).status_code
        == 409
    )
    assert room.question.activities.count() == 2


def test_marks_that_arrive_during_a_draw_keep_it_out_of_the_comparison(room, monkeypatch):
    draw_for = flow.draw_for

    def while_the_teacher_saves(*args):
        Assignment.objects.update(**MARKED)
        return draw_for(*args)

    monkeypatch.setattr(flow, "draw_for", while_the_teacher_saves)
    student = reviewer(room)
    assert arm_of(student) == ""
    assert not {item.reason for item in student.shown()} & set(POLICIES.values())


def test_the_count_includes_those_who_never_vote_and_follows_the_key_an_erasure_and_a_merge(room):
    right, wrong = room.authors
    learner, misled, idle = reviewer(room), reviewer(room, room.right), reviewer(room)
    learner.vote_for(right)
    misled.vote_for(wrong)
    assert totals(room) == [(1, 2), (1, 1)]
    page = room.teacher.get("comparison", room.comparison.pk)
    assertContains(page, "Too little data", count=2)
    assertNotContains(page, "%)")

    arm, kept = arm_of(learner), room.enrol()
    merge_members(kept.member, learner.member, preview_merge(kept.member, learner.member).basis)
    assert [row["arm"] for row in personal_data(kept.member)["comparison_arms"]] == [arm]
    merge_members(kept.member, idle.member, preview_merge(kept.member, idle.member).basis)
    assert totals(room) == [(1, 1), (1, 1)]
    erase_member(misled.member)
    assert totals(room) == [(1, 1), (0, 0)]
    Choice.objects.update(is_correct=False)
    assert totals(room) == [(0, 0), (0, 0)]
    Choice.objects.filter(pk=room.wrong).update(is_correct=True)
    assert totals(room) == [(0, 0), (1, 1)]


def add_simulated_reviews(room, arm, first, final, count):
    members = Member.objects.bulk_create(Member(course=room.course, name="Simulated") for _ in range(count))
    now, asked = (
        timezone.now(),
        {"activity": room.activity, "question": room.question, "version": room.question.version},
    )
    attempts = Attempt.objects.bulk_create(
        Attempt(member=member, first_choice_id=first, final_choice_id=final, answered_at=now, **asked)
        for member in members
    )
    written = Explanation.objects.bulk_create(
        Explanation(question=room.question, choice_id=first, attempt=each, author=each.member) for each in attempts
    )
    Review.objects.bulk_create(Review(own=own, comparison=room.comparison, arm=arm) for own in written)


def test_the_page_and_the_api_give_the_same_result(room):
    for arm, turned in (("most-voted", 10), ("random", 45)):
        add_simulated_reviews(room, arm, room.wrong, room.right, turned)
        add_simulated_reviews(room, arm, room.wrong, room.other, 60 - turned)
        add_simulated_reviews(room, arm, room.right, room.right, 40)
    found = room.teacher.api("get", "api_comparison", room.comparison.pk).json()
    assert found["wrong_to_right"]["second"] == {"turned": 45, "answers": 60}
    assert found["wrong_to_right"]["interval"][1] < 0
    page = room.teacher.get("comparison", room.comparison.pk)
    for name, said in (("wrong_to_right", "“Random” turned more wrong answers right."), ("right_to_wrong", "No clear")):
        assert found[name]["summary"].startswith(said)
        assertContains(page, said)
    assertContains(page, "45 of 60 (75%)")


def test_the_research_export_has_the_arms_of_those_who_agreed(room):
    agreed, _ = reviewer(room), reviewer(room)
    agreed.vote_for(room.authors[0])
    room.work()
    Member.objects.filter(pk=agreed.member.pk).update(allows_research=True)
    archive = zipfile.ZipFile(io.BytesIO(room.teacher.get("research_export").getvalue()))
    (row,) = csv.DictReader(io.StringIO(archive.read("comparisons/arms.csv").decode("utf-8-sig")))
    assert (row["arm"], row["first_right"], row["final_right"], row["voted"]) == (arm_of(agreed), "0", "1", "1")
    assert row["voter"].encode() in archive.read("votes/texts.csv")


def test_starting_and_stopping_are_audited_and_next_term_starts_with_none(room):
    assert room.teacher.api("post", "api_comparisons", **POLICIES).status_code == 409
    room.course.refresh_from_db()
    copy = roll_over(room.course, room.teacher.member.user, title="Next", carries_explanations=True)
    assert (room.course.runs_study, copy.runs_study, copy.comparisons.count()) == (True, False, 0)
    for _ in range(2):
        assert room.teacher.api("post", "api_stop_comparison", room.comparison.pk).json()["stopped_at"]
    assert arm_of(reviewer(room)) == ""
    assert list(room.course.audit_entries.values_list("kind", "actor")) == [
        (kind, room.teacher.member.pk) for kind in ("study-stopped", "study-started")
    ]
    for second, status in (("random", 409), ("mydalite", 400), ("teaching", 201)):
        assert (
            room.teacher.api("post", "api_comparisons", first_policy="random", second_policy=second).status_code
            == status
        )


def test_a_course_with_no_comparison_makes_no_query_for_one(room):
    def queries():
        student = room.enrol()
        with CaptureQueriesContext(connection) as captured:
            student.page()
            student.api("get", "api_peer_state", room.activity.pk)
            student.answer(room.wrong, WRONG_TEXTS[1])
            student.act("vote", pick="own")
        signs = ('_comparison"', "is_marked_elsewhere", "alternatives", 'FROM "peerlight_courses_course"')
        return [query for query in captured if any(sign in query["sql"] for sign in signs)]

    assert queries()
    room.teacher.post("comparison", room.comparison.pk)
    assert queries() == []

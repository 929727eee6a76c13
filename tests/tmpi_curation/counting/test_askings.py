"""A figure belongs to one asking, to one edition of the question, and to the students who went through it."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import escape
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Assignment, Choice, Question, QuestionVersion
from peerlight.courses.models.questions import Marking
from peerlight.courses.questions.editing import Intent
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import RIGHT_TEXTS, STEM, WRONG_TEXTS
from tests.tmpi_curation.reports.test_briefing import catch_up, rows_of
from tmpi_curation.counting.tallies import finished_groups
from tmpi_curation.models import AskingCount, Shown


def go_through(room, student, choice, text, pick=None):
    """Picks the explanation whose text is `pick`, or keeps their own."""
    student.answer(choice, text)
    shown = Shown.objects.filter(review__own__author=student.member, review__own__attempt__activity=room.activity)
    if not shown:
        student.act("finish")
    else:
        student.act("vote", pick=shown.get(explanation__text=pick).position if pick else "own")
    return student


def finishes(room, choice, text="It is so.", pick=None):
    return go_through(room, room.enrol(), choice, text, pick)


def ask_again(room):
    room.assignment = Assignment.objects.create(course=room.course, title="Week 2")
    (room.activity,) = add_questions(room.assignment, [room.question], "peer")


def add_version(room, choices, stem=STEM):
    wording = [{"id": pk, "text": f"Option {pk}"} for pk in choices]
    version = room.question.versions.create(number=room.question.versions.count() + 1, stem=stem, wording=wording)
    Question.objects.filter(pk=room.question.pk).update(latest=version)


def report(room, **query):
    return room.teacher.get("api_question_report", room.question.pk, **query).json()


def briefing(room, assignment=None):
    return room.teacher.get("api_briefing", (assignment or room.assignment).pk).json()


def result(student, activity):
    return student.get("api_peer_state", activity.pk).json()["result"]


def columns(figures):
    return [(row["first"], row["second"]) for row in figures["choices"]]


def test_two_askings_of_one_class_are_never_added_up(classroom):
    first = classroom.activity
    students = [finishes(classroom, choice) for choice in (classroom.right, classroom.wrong, classroom.wrong)]
    ask_again(classroom)
    second = classroom.activity
    for student in students:
        go_through(classroom, student, classroom.right, "It is so.")
    expected = {first: [(2, 2), (1, 1), (0, 0)], second: [(0, 0), (3, 3), (0, 0)]}
    for _counted_and_then_stored in range(2):
        for activity, counts in expected.items():
            assert columns(report(classroom, activity=activity.pk)) == counts
            assert columns(result(students[0], activity)) == counts
            (topic,) = briefing(classroom, activity.assignment)["questions"]
            assert [(side["first"], side["final"]) for side in topic["choices"]] == counts
            page = classroom.teacher.client.get(classroom.url("peer_activity_report", activity.pk), follow=True)
            assertContains(page, f'aria-current="page">{activity.assignment} (3)')
            table = classroom.teacher.get(
                "question_report", classroom.question.pk, activity=activity.pk, export="choices.csv"
            )
            assert [(int(row[3]), int(row[4])) for row in rows_of(table)[1:]] == counts
        catch_up(classroom)
    assertContains(page, "come from every time that the question was asked")
    assert (report(classroom)["activity"], report(classroom)["finished"]) == (second.pk, 3)
    (summary,) = classroom.teacher.get("api_reports").json()["results"]
    assert (summary["activity"], summary["students"], summary["first_right_percent"]) == (second.pk, 3, 100)
    assert classroom.teacher.get("api_question_quality").json()["results"][0]["counts"]["students"] == 3
    assert classroom.teacher.get("api_explanations", classroom.question.pk, activity=first.pk).json()["count"] == 3


def test_moved_most_counts_only_the_votes_of_its_own_assignment(classroom):
    classroom.seed()
    first = classroom.assignment
    for _ in range(3):
        finishes(classroom, classroom.wrong, pick=RIGHT_TEXTS[0])
    ask_again(classroom)
    for pick in (RIGHT_TEXTS[0], RIGHT_TEXTS[0], None, None):
        finishes(classroom, classroom.wrong, pick=pick)
    catch_up(classroom)
    for assignment, counts in [(first, (3, 3)), (classroom.assignment, (2, 4))]:
        (mover,) = briefing(classroom, assignment)["questions"][0]["movers"]["to_right"]
        assert (mover["text"], mover["moved"], mover["shown"]) == (RIGHT_TEXTS[0], *counts)
    assertContains(classroom.teacher.get("briefing", first.pk), "Won over 3 of the 3")
    assertContains(classroom.teacher.get("question_report", classroom.question.pk), "Won over 2 of the 4")


def test_someone_who_stops_is_in_neither_column_even_after_looking_at_the_result(classroom):
    finishes(classroom, classroom.right, RIGHT_TEXTS[0]), finishes(classroom, classroom.wrong, WRONG_TEXTS[0])
    classroom.work()
    stopper = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    Assignment.objects.update(due_at=timezone.now() - timedelta(hours=1))
    for _ in range(2):
        catch_up(classroom)
        figures = report(classroom)
        assert (figures["answered"], figures["finished"], columns(figures)) == (3, 2, [(1, 1), (1, 1), (0, 0)])
        assertContains(classroom.teacher.get("question_report", classroom.question.pk), "<dd>50%</dd>", count=2)
        assert briefing(classroom)["taking_part"] == briefing(classroom)["questions"][0]["counts"]["students"] == 2
        assert classroom.teacher.get("api_course_progress").json()["weeks"][0]["finished"] == 2
        stopper.act("finish")
    assert columns(result(stopper, classroom.activity)) == [(1, 1), (1, 1), (0, 0)]


def test_an_earlier_versions_report_leads_to_explanations_with_its_own_letters(classroom):
    finishes(classroom, classroom.right, RIGHT_TEXTS[0])
    add_version(classroom, [classroom.right])
    address = f"{classroom.url('explanations', classroom.question.pk)}?version=1"
    assertContains(classroom.teacher.get("question_report", classroom.question.pk), f'href="{address}"')
    listed = classroom.teacher.client.get(address)
    assertContains(listed, f'<span class="letter">B</span> {escape(RIGHT_TEXTS[0])}')
    assertContains(listed, "Show all explanations")


def test_finished_work_stays_under_its_version_when_the_meaning_changes(classroom):
    early = [finishes(classroom, classroom.right, RIGHT_TEXTS[0]), finishes(classroom, classroom.wrong, WRONG_TEXTS[0])]
    draft = QuestionDraft("Which one accelerates less?", [ChoiceDraft("The truck", is_correct=True), ChoiceDraft("No")])
    right, _ = save_question(classroom.question, draft, Intent("new_meaning")).version.options
    catch_up(classroom)
    page = classroom.teacher.get("question_report", classroom.question.pk)
    for words in ("the answers to version 1", STEM, "<dd>50%</dd>", escape(RIGHT_TEXTS[0])):
        assertContains(page, words)
    assert briefing(classroom)["taking_part"] == briefing(classroom)["questions"][0]["counts"]["students"] == 2
    assertContains(classroom.teacher.get("briefing", classroom.assignment.pk), WRONG_TEXTS[0])
    (quality,) = classroom.teacher.get("api_question_quality").json()["results"]
    assert (quality["version"], quality["counts"]["students"]) == (1, 2)
    assert classroom.teacher.get("api_explanations", classroom.question.pk, version=1, show="B").json()["count"] == 1
    assert report(classroom, version=2)["answered"] == 0

    late = finishes(classroom, right)
    topics = briefing(classroom)["questions"]
    assert {topic["version"]: topic["counts"]["students"] for topic in topics} == {1: 2, 2: 1}
    assert briefing(classroom)["taking_part"] == 3
    assert columns(result(late, classroom.activity)) == columns(report(classroom)) == [(1, 1), (0, 0)]
    assert columns(result(early[0], classroom.activity)) == columns(report(classroom, version=1))
    assertContains(classroom.teacher.get("question_report", classroom.question.pk), "Week 1 · Version 1 (2)")


def test_rewording_keeps_one_table_and_removing_a_choice_loses_nobody(classroom):
    student = finishes(classroom, classroom.wrong)
    add_version(classroom, [classroom.other, classroom.right, classroom.wrong], f"{STEM} Think.")
    finishes(classroom, classroom.right)
    assert columns(result(student, classroom.activity)) == [(1, 1), (1, 1), (0, 0)]
    add_version(classroom, [classroom.right, classroom.other])
    assert columns(report(classroom)) == [(0, 0), (1, 1), (1, 1)]
    assert [(each["version"], each["finished"]) for each in report(classroom)["askings"]] == [(2, 2)]


@pytest.mark.parametrize(("marking", "percent"), [(Marking.NONE_RIGHT, 0), (Marking.CREDIT_FOR_ALL, None)])
def test_a_version_is_reported_as_it_is_marked(classroom, marking, percent):
    finishes(classroom, classroom.wrong)
    Choice.objects.update(is_correct=False)
    QuestionVersion.objects.update(marking=marking)
    catch_up(classroom)
    assert briefing(classroom)["questions"][0]["counts"]["final_right_percent"] == percent
    assert classroom.teacher.get("api_course_progress").json()["weeks"][0]["final_right_percent"] == percent


def test_five_of_eight_is_63_per_cent_on_every_page(classroom):
    students = [finishes(classroom, choice) for choice in [classroom.right] * 5 + [classroom.wrong] * 3]
    catch_up(classroom)
    teacher = classroom.teacher
    for page in (
        students[0].page(),
        teacher.get("question_report", classroom.question.pk),
        teacher.get("question_quality"),
        teacher.get("course_progress"),
    ):
        assertContains(page, "63%")
        assertNotContains(page, "62%")


def test_a_stored_count_leaves_only_later_work_to_be_read(classroom, django_assert_num_queries):
    finishes(classroom, classroom.right), finishes(classroom, classroom.right)
    classroom.work()
    assert [row[3] for row in AskingCount.objects.get().groups] == [2]
    finishes(classroom, classroom.wrong)
    with django_assert_num_queries(2):
        assert [group.students for group in finished_groups([classroom.activity.pk])[classroom.activity.pk]] == [2, 1]


@pytest.mark.parametrize("query", [{"activity": "0"}, {"activity": "x"}, {"version": "9"}, {"version": "1.5"}])
def test_an_asking_that_never_was_is_not_found(classroom, query):
    for name in ("question_report", "api_question_report", "api_reasoning"):
        assert classroom.teacher.get(name, classroom.question.pk, **query).status_code == 404


def test_an_explanation_that_a_peer_reported_has_been_seen(classroom):
    right, _ = classroom.seed()
    assertContains(classroom.teacher.get("explanations", classroom.question.pk, show="B"), "Not seen by peers yet")
    reader = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    position = reader.shown().get(explanation=right.explanation).position
    reader.post("flag", classroom.activity.pk, position, reason="offensive")
    reader.vote_for(reader)
    classroom.work()
    for page in (
        classroom.teacher.get("explanations", classroom.question.pk, show="B"),
        classroom.teacher.get("moderation"),
    ):
        assertContains(page, "Seen by peers")
        assertNotContains(page, "Not seen")

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.models import Assignment, Attempt
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import flow
from tmpi_curation.answering.exports import answer_columns
from tmpi_curation.live.rounds import move_to
from tmpi_curation.models import Explanation
from tmpi_curation.selection.stored_votes import load_votes
from tmpi_curation.vote_sets.exporting import vote_set


@pytest.fixture
def student(classroom):
    """Shown two of six classmates' explanations."""
    Assignment.objects.update(explanations_shown=2)
    for choice, texts in ((classroom.right, RIGHT_TEXTS[:3]), (classroom.wrong, WRONG_TEXTS)):
        for text in texts:
            classroom.answered(choice, text)
    student = classroom.answered(classroom.other, "The parked car resists being moved, so it pushes back harder.")
    classroom.work()
    student.page()
    return student


def offered(student):
    return list(student.shown().filter(was_withdrawn=False).select_related("explanation"))


def report_all(student):
    for item in offered(student):
        page = student.post("flag", student.room.activity.pk, item.position, reason="offensive")
    return page


def state(student):
    return student.api("get", "api_peer_state", student.room.activity.pk).json()


def test_reporting_everything_draws_others_and_the_vote_is_among_those_alone(classroom, student):
    first = offered(student)
    assertContains(report_all(student), "here are some others")
    second = offered(student)
    assert [(item.position, item.is_in_second_set) for item in second] == [(3, True), (4, True)]
    assert [item["position"] for item in state(student)["review"]] == [3, 4]
    assertContains(student.act("finish"), "for you to read first")
    assertContains(student.act("vote", pick=first[0].position), "no longer on offer")
    student.act("vote", pick=4)

    stored = load_votes([classroom.question.pk])
    counted = {row.pk for row, times in zip(stored.rows, stored.times_shown, strict=True) if times}
    assert counted == {item.explanation_id for item in second}
    tables = vote_set(classroom.course, {member.pk: f"s{member.pk}" for member in classroom.course.members.all()})
    texts = {name: text for _, name, text in tables["votes/texts.csv"]}
    assert [texts[row[3]] for row in list(tables["votes/reviews.csv"])[1:]] == [i.explanation.text for i in second]
    attempt = student.member.attempts.get()
    assert answer_columns(Attempt.objects.all())["Sets shown"][attempt.pk] == 2
    appeal = classroom.teacher.get("attempt", attempt.pk)
    assertContains(appeal, "They reported it", count=2)
    before, after = appeal.text.split("None of those was left")
    assert ("They reported it" in after, ">Chosen<" in before, ">Chosen<" in after) == (False, False, True)


def test_there_is_no_third_set_and_the_student_is_told_so_and_can_finish(student):
    report_all(student)
    page = report_all(student)
    assertContains(page, "there is no third")
    assertNotContains(page, "among the first")
    assert (state(student)["review"], state(student)["sets_drawn"], student.shown().count()) == ([], 2, 4)
    student.act("finish")
    assert student.member.attempts.get().is_complete


def test_with_no_others_the_second_set_waits_until_there_are_some(classroom):
    classroom.seed()
    student = classroom.answered(classroom.right, RIGHT_TEXTS[1])
    page = report_all(student)
    assertContains(page, "no others yet")
    assertContains(page, "Finish now")
    classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    classroom.work()
    assertContains(student.page(), WRONG_TEXTS[1])


def test_a_set_that_was_hidden_is_replaced_and_does_not_come_back(student):
    first = Explanation.objects.filter(pk__in=[item.explanation_id for item in offered(student)])
    first.update(decision="hidden")
    student.page()
    first.update(decision="approved")
    assert [item["position"] for item in state(student)["review"]] == [3, 4]


@pytest.mark.parametrize("other_tab, stored", [("looks", 4), ("finishes", 2)])
def test_a_slower_tab_stores_no_further_set(classroom, student, other_tab, stored):
    student.shown().update(was_withdrawn=True)
    slow = open_question(student.member, get_question_activity(student.member, classroom.activity.pk))
    student.page() if other_tab == "looks" else student.act("vote", pick="own")
    flow.review_of(slow, may_wait=False)
    assert student.shown().count() == stored
    classroom.work()


def test_in_a_live_round_nothing_left_is_not_called_waiting(classroom, student):
    classroom.activity.kind = "live"
    classroom.activity.save()
    move_to(classroom.activity, "review")
    report_all(student)
    page = report_all(student)
    assertContains(page, "your first answer stands")
    assertNotContains(page, "Finish now")

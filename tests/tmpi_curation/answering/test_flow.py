import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Assignment, Attempt, Member
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from tests.classroom import EXPERT, RIGHT_TEXTS, STEM, WRONG_TEXTS
from tmpi_curation.activities import open_question
from tmpi_curation.answering import flow
from tmpi_curation.models import Explanation, Review, Shown


def close(minutes_ago=30):
    Assignment.objects.update(due_at=timezone.now() - timedelta(minutes=minutes_ago))


def test_a_student_is_won_over_and_everything_is_recorded(classroom):
    right, wrong = classroom.seed()
    student = classroom.enrol()
    review = student.answer(classroom.wrong, WRONG_TEXTS[1])
    assertContains(review, "I stick to my own")
    assert {item.explanation for item in student.shown()} == {right.explanation, wrong.explanation}
    assert [item.position for item in student.shown()] == [1, 2]

    assertContains(student.vote_for(right), EXPERT)
    attempt = student.explanation.attempt
    assert (attempt.first_choice_id, attempt.final_choice_id, attempt.is_complete) == (
        classroom.wrong,
        classroom.right,
        True,
    )
    assert student.explanation.review.chosen == right.explanation
    assert attempt.answered_at >= attempt.started_at
    assert student.explanation.review.seconds_reviewing > 0
    classroom.work()
    right.page()
    assertContains(right.vote_for(right), "Chosen by 1 of the 1 classmate")


def test_nothing_shows_the_key_before_the_result(classroom):
    classroom.seed()
    student = classroom.enrol()
    for _step in ("answer", "review"):
        for response in (
            student.page(),
            student.api("get", "api_peer_state", classroom.activity.pk),
            student.get("assignment", classroom.assignment.pk),
            student.api("get", "api_assignments"),
        ):
            for secret in (EXPERT, "orrect", "badge good", "After review"):
                assertNotContains(response, secret)
        student.answer(classroom.right, RIGHT_TEXTS[1])
    wrong = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    points = [each.api("get", "api_assignments").json()["results"][0]["points"] for each in (student, wrong)]
    assert points == [0.25, 0.25]


def test_the_first_student_may_finish_or_come_back(classroom):
    first, second = classroom.enrol(), classroom.enrol()
    assertContains(first.answer(classroom.right, RIGHT_TEXTS[0]), "Finish now")
    assertContains(second.answer(classroom.wrong, WRONG_TEXTS[0]), "Finish now")
    assertContains(first.act("finish"), EXPERT)
    assert first.explanation.attempt.is_complete
    classroom.work()
    assertContains(second.act("finish"), "for you to read first")
    assert second.shown().get().explanation == first.explanation


def test_the_first_answer_and_the_first_vote_are_final(classroom):
    right, _ = classroom.seed()
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[1])
    assertNotContains(student.answer(classroom.wrong, WRONG_TEXTS[1]), "first one stands")
    assertContains(student.answer(classroom.right, RIGHT_TEXTS[1]), "first one stands")
    student.vote_for(student)
    student.vote_for(right)
    assert student.explanation.review.chosen == student.explanation
    assert student.explanation.attempt.final_choice_id == classroom.wrong


def test_two_tabs_that_loaded_together_record_one_of_each_step(classroom):
    classroom.seed()
    member = classroom.enrol().member

    def tabs():
        return [open_question(member, get_activity(member, classroom.activity.pk)) for _ in range(2)]

    one, two = tabs()
    flow.submit_answer(one, version=1, choice=classroom.wrong, text=WRONG_TEXTS[1], is_shared=True)
    with pytest.raises(Refusal):
        flow.submit_answer(two, version=1, choice=classroom.right, text="Changed my mind", is_shared=True)
    one, two = tabs()
    assert flow.items_to_review(one) == flow.items_to_review(two) != []
    one, two = tabs()
    flow.submit_vote(one, None)
    flow.submit_vote(two, 1)
    review = Review.objects.get(own__author=member)
    assert review.chosen == review.own


def test_a_reload_shows_the_same_set(classroom):
    classroom.seed()
    student = classroom.answered(classroom.other, "The car is stiffer so it pushes back with more force.")
    before = student.api("get", "api_peer_state", classroom.activity.pk).json()["review"]
    classroom.answered(classroom.right, RIGHT_TEXTS[1])
    classroom.work()
    assert student.api("get", "api_peer_state", classroom.activity.pk).json()["review"] == before


def test_hiding_reaches_a_set_already_drawn_and_changes_nobodys_work(classroom):
    right, wrong = classroom.seed()
    earlier, student = (classroom.answered(classroom.wrong, text) for text in WRONG_TEXTS[1:])
    earlier.vote_for(wrong)
    classroom.teacher.post("decide", wrong.explanation.pk, decision="hidden")
    assertNotContains(student.page(), "far more mass")
    assertContains(student.vote_for(wrong), "no longer on offer")
    student.vote_for(right)
    assert student.shown().get(was_withdrawn=True).explanation == wrong.explanation
    assert earlier.explanation.review.chosen == wrong.explanation
    # Before any refit, too.
    assert not classroom.answered(classroom.right, RIGHT_TEXTS[1]).shown().filter(explanation=wrong.explanation)


@pytest.mark.parametrize("leave", ["unshared", "withdrawn", "dropped", "test student", "gibberish"])
def test_what_peers_must_not_see(classroom, leave):
    author = classroom.answered(
        classroom.right, "asdfgh jkjkjk" if leave == "gibberish" else RIGHT_TEXTS[0], shared=leave != "unshared"
    )
    classroom.work()
    if leave == "withdrawn":
        author.act("unshare")
    Member.objects.filter(pk=author.member.pk).update(is_active=leave != "dropped", is_test=leave == "test student")
    assertContains(classroom.enrol().answer(classroom.wrong, WRONG_TEXTS[0]), "Finish now")


def test_with_the_worker_down_the_cheap_rules_stand_in(classroom, settings):
    classroom.enrol(name="Wilhelmina Okonkwo")
    good = classroom.answered(classroom.right, RIGHT_TEXTS[0])
    classroom.answered(classroom.right, "Wilhelmina Okonkwo told me that the forces are equal.")
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    assert not student.shown()
    settings.PEERLIGHT_SCREENING_WAIT_SECONDS = 0
    student.page()
    assert [item.explanation for item in student.shown()] == [good.explanation]
    assertContains(student.vote_for(good), EXPERT)


def test_samples_serve_the_first_student_and_a_removed_one_is_not_shown(classroom):
    def write(samples):
        choices = [ChoiceDraft("The truck"), ChoiceDraft("Neither", True, samples), ChoiceDraft("The car")]
        save_question(classroom.question, QuestionDraft(STEM, choices, EXPERT))

    write(RIGHT_TEXTS[:2])
    write(RIGHT_TEXTS[1:2])
    assert [
        item.explanation.text for item in classroom.answered(classroom.wrong, WRONG_TEXTS[0]).shown()
    ] == RIGHT_TEXTS[1:2]


def test_a_draft_survives_without_javascript(classroom):
    student = classroom.enrol()
    student.act("draft", choice=classroom.right, text="Half a thought")
    assertContains(student.page(), "Half a thought")
    assertContains(student.page(), f'value="{classroom.right}" required checked')


def test_a_thin_draft_gets_a_nudge_but_is_never_refused(classroom):
    student = classroom.enrol()
    assert "Unsure is fine" in student.post("peer_draft", classroom.activity.pk, text="idk").json()["nudge"]
    assert student.post("peer_draft", classroom.activity.pk, text="F=ma so a=F/m").json()["nudge"] == ""
    student.answer(classroom.right, "idk")
    assert student.explanation.text == "idk"


def test_an_edit_while_answering_is_pointed_out_and_the_text_kept(classroom):
    student = classroom.enrol()
    save_question(classroom.question, QuestionDraft("Reworded", [ChoiceDraft("The truck"), ChoiceDraft("Neither")]))
    page = student.act("answer", version=1, choice=classroom.right, text="My long reasoning")
    assertContains(page, "just edited")
    assertContains(page, "My long reasoning")


def test_the_deadline_holds_on_the_server_with_grace_and_extensions(classroom):
    right, _ = classroom.seed()
    halfway, late = classroom.answered(classroom.wrong, WRONG_TEXTS[1]), classroom.enrol()
    close(minutes_ago=5)
    assert classroom.answered(classroom.right, RIGHT_TEXTS[1]).explanation
    close()
    assertContains(late.answer(classroom.right, RIGHT_TEXTS[2]), "has closed")
    assertNotContains(late.act("finish"), EXPERT)
    assertContains(halfway.vote_for(right), "has closed")
    assertContains(halfway.act("finish"), EXPERT)
    assert not halfway.explanation.attempt.is_complete

    tomorrow = (timezone.now() + timedelta(days=1)).strftime("%Y-%m-%dT%H:%M")
    classroom.teacher.post("progress", classroom.assignment.pk, member=late.member.pk, due_at=tomorrow)
    assertContains(late.answer(classroom.right, RIGHT_TEXTS[2]), "I stick to my own")


@pytest.mark.parametrize(
    "change", [{"is_published": False}, {"opens_at": timezone.now() + timedelta(days=1)}, {"is_archived": True}]
)
def test_an_assignment_that_is_not_open_shows_no_question(classroom, change):
    Assignment.objects.update(**change)
    student = classroom.enrol()
    assert student.page().status_code == 404
    assertNotContains(student.api("get", "api_assignments"), "truck")


def test_a_preview_walks_all_three_steps_and_records_nothing(classroom):
    classroom.seed()
    with CaptureQueriesContext(connection) as queries:
        assertContains(classroom.teacher.page(), "This is a preview")
        assertContains(classroom.teacher.answer(classroom.wrong, "A guess"), "equal and opposite")
        result = classroom.teacher.act("vote", version=1, choice=classroom.wrong, text="A guess", pick=classroom.right)
    assertContains(result, "it paid off")
    assert [query for query in queries if re.search(r"\b(INSERT|UPDATE|DELETE)\b", query["sql"])] == []


def test_a_students_text_stays_text(classroom, settings):
    settings.PEERLIGHT_SCREENING_WAIT_SECONDS = 0
    classroom.answered(classroom.right, "The forces are equal since a<b>c and F=m*a*2, so $a_1$ differs.")
    page = classroom.enrol().answer(classroom.wrong, WRONG_TEXTS[0])
    assertContains(page, "a&lt;b&gt;c and F=m*a*2, so <math><msub>")


def test_the_api_follows_the_same_steps_and_rules(classroom):
    classroom.seed()
    student, activity = classroom.enrol(), classroom.activity.pk
    assert student.api("post", "api_peer_vote", activity, position=None).status_code == 409
    assert student.api("post", "api_peer_finish", activity).status_code == 409
    answer = {"version": 1, "choice": classroom.wrong, "text": WRONG_TEXTS[1], "is_shared": True}
    assert student.api("put", "api_peer_draft", activity, **answer).json()["draft"]["text"] == WRONG_TEXTS[1]
    assert student.api("post", "api_peer_answer", activity, **answer | {"choice": 10**6}).status_code == 409
    state = student.api("post", "api_peer_answer", activity, **answer).json()
    assert (state["step"], state["result"]) == ("review", None)
    assert student.api("post", "api_peer_finish", activity).status_code == 409
    (position,) = (item["position"] for item in state["review"] if item["choice"] == classroom.right)
    result = student.api("post", "api_peer_vote", activity, position=position).json()["result"]
    assert (result["is_right"], result["expert_explanation"]) == (True, EXPERT)
    assert [(row["first"], row["second"]) for row in result["choices"]] == [(1, 0), (0, 1), (0, 0)]


def add_answers(classroom, count):
    members = Member.objects.bulk_create(Member(course=classroom.course, name="Classmate") for _ in range(count))
    now, choices = timezone.now(), [classroom.right, classroom.wrong]
    common = {"activity": classroom.activity, "question": classroom.question, "answered_at": now, "finished_at": now}
    attempts = Attempt.objects.bulk_create(
        Attempt(member=member, first_choice_id=choices[n % 2], final_choice_id=classroom.right, **common)
        for n, member in enumerate(members)
    )
    rows = Explanation.objects.bulk_create(
        Explanation(
            question=classroom.question,
            attempt=a,
            author=a.member,
            choice_id=a.first_choice_id,
            text=f"{a.pk**9}",
            verdict="passed",
        )
        for a in attempts
    )
    reviews = Review.objects.bulk_create(Review(own=row, chosen=rows[0], voted_at=now) for row in rows[1:])
    Shown.objects.bulk_create(
        Shown(review=review, explanation=rows[0], position=1, backs_first_answer=False) for review in reviews
    )
    classroom.seed()


def test_each_student_request_takes_the_same_queries_with_10_and_5000_answers(classroom):
    def queries_per_request():
        client, url = classroom.enrol().client, classroom.url("peer_question", classroom.activity.pk)
        answer = {"action": "answer", "version": 1, "choice": classroom.wrong, "text": WRONG_TEXTS[1]}
        counts = []
        for data in (None, answer, None, {"action": "vote", "pick": 1}, None):
            with CaptureQueriesContext(connection) as queries:
                response = client.post(url, data) if data else client.get(url)
            # SQLite takes no lock, and only tests make savepoints here.
            counts.append(sum(not re.search("SAVEPOINT|pg_advisory", query["sql"]) for query in queries))
        assertContains(response, EXPERT)
        return counts

    add_answers(classroom, 8)
    few = queries_per_request()
    add_answers(classroom, 4990)
    assert queries_per_request() == few == [9, 10, 13, 10, 15]

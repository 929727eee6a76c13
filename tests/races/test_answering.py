"""A student's answer or vote, against whatever else can happen to the question."""

import pytest

from peerlight.courses.models import Attempt, Question
from peerlight.jobs.models import Job
from tests.classroom import WRONG_TEXTS
from tests.races import acts
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.live.rounds import ask_live, move_to
from tmpi_curation.models import Explanation, Review
from tmpi_curation.models.moderation import Flag


def test_an_answer_against_a_rewording_is_to_the_version_read_or_is_refused(race, room):
    student, seen = room.enrol(), set()
    stem = "A truck hits a parked car. Which one pushes harder on the other one?"
    for answered, saved in race(
        acts.answer(student, room.right), acts.edit(room, stem=stem, earlier_answers="new_meaning")
    ):
        assert saved.status_code == 200
        assert Question.objects.get().version.stem == stem
        assert acts.has_answered(student) == (answered.status_code == 200)
        if answered.status_code == 200:
            assert acts.attempt_of(student).version.number == 1
        assert Job.objects.filter(kind=REFIT_QUESTION.name, state="queued").count() == 1
        seen.add(answered.status_code)
    assert seen == {200, 409}


def test_a_choice_is_never_overtyped_unasked_under_someone_who_picks_it(race, room):
    student = room.enrol()
    choices = [
        {
            "id": option.id,
            "text": "Gravity" if option.id == room.other else option.text,
            "correct": option.id == room.right,
        }
        for option in room.question.version.option_list
    ]
    rounds = race(acts.answer(student, room.other), acts.edit(room, choices=choices))
    assert {(answered.status_code, saved.status_code) for answered, saved in rounds} == {(200, 409), (409, 200)}


def test_a_vote_against_a_rekey_is_graded_by_the_new_key(race, room):
    student = acts.reviewing(room)
    choices = [
        {"id": option.id, "text": option.text, "correct": option.id == room.other}
        for option in room.question.version.option_list
    ]
    for voted, saved in race(acts.vote(student), acts.edit(room, choices=choices, earlier_answers="corrected_key")):
        assert (voted.status_code, saved.status_code) == (200, 200)
        result = student.api("get", "api_peer_state", room.activity.pk).json()["result"]
        assert (result["second_choice"], result["is_right"]) == (room.right, False)


def test_an_answer_against_removal_is_stored_exactly_when_the_api_says_so(race, room):
    student, seen = room.enrol(), set()
    remove = acts.call(room.teacher, "delete", "api_activity", room.assignment.pk, room.activity.pk)
    for answered, removed in race(acts.answer(student, room.right), remove):
        assert removed.status_code == 204
        seen.add((answered.status_code, acts.has_answered(student)))
    assert seen == {(200, True), (404, False)}


def test_a_page_against_removal_says_that_the_answer_is_kept_or_gives_the_text_back(race, room):
    student, seen = room.enrol(), set()
    student.page()
    remove = acts.post(room.teacher, "arrange_activity", room.activity.pk, remove="")
    for page, _ in race(acts.answer_on_page(student, room.right, follow=True), remove):
        if page.status_code == 410:
            assert ("Your answer is kept" if acts.has_answered(student) else acts.TEXT) in page.text
        seen.add((page.status_code, acts.has_answered(student)))
    assert seen == {(200, True), (410, True), (410, False)}


def test_a_vote_against_hiding_counts_or_is_refused(race, room):
    student, seen = acts.reviewing(room), set()
    hide = acts.call(room.teacher, "put", "api_decision", room.author.explanation.pk, decision="hidden")
    for voted, hidden in race(acts.vote(student), hide):
        assert hidden.status_code == 200
        seen.add((voted.status_code, acts.attempt_of(student).final_choice_id))
    assert seen == {(200, room.right), (409, None)}


def test_an_answer_against_the_refit_job_is_never_left_out(race, room):
    room.answered(room.wrong, WRONG_TEXTS[1])
    student = room.enrol()
    for answered, _ in race(acts.answer(student, room.right), room.work):
        assert answered.status_code == 200
        is_queued = Job.objects.filter(kind=REFIT_QUESTION.name, state="queued").exists()
        assert is_queued or student.explanation.verdict == Explanation.Verdict.PASSED
        assert not Job.objects.filter(state="failed").exists()


def test_two_tabs_record_one_answer(race, room):
    student = room.enrol()
    for right, wrong in race(acts.answer(student, room.right), acts.answer(student, room.wrong, WRONG_TEXTS[1])):
        winner = {(200, 409): room.right, (409, 200): room.wrong}[right.status_code, wrong.status_code]
        assert acts.attempt_of(student).first_choice_id == student.explanation.choice_id == winner


def test_two_tabs_draw_one_review(race, room):
    student = room.enrol()
    acts.answer_on_page(student, room.other)()
    for one, other in race(acts.look(student), acts.look(student)):
        assert Review.objects.filter(own__author=student.member).count() == 1
        assert "Newton" in one.text
        assert "Newton" in other.text


def test_students_who_report_together_pause_the_explanation(race, room):
    reported = room.author.explanation
    first, *others = (
        acts.call(
            student,
            "post",
            "api_flag",
            room.activity.pk,
            position=student.shown().get(explanation=reported).position,
            reason=Flag.Reason.values[0],
        )
        for student in [acts.reviewing(room) for _ in range(3)]
    )
    first()
    for _ in race(*others):
        assert room.author.explanation.decision == Explanation.Decision.PAUSED


@pytest.fixture
def live(room):
    room.activity = ask_live(room.question)
    return room


def reveal(room):
    return acts.call(room.teacher, "put", "api_live_phase", room.activity.pk, phase="results")


def test_a_live_vote_against_the_reveal_is_counted_or_refused(race, live):
    student, seen = live.answered(live.other, "The car pushes back harder because it is stiffer."), set()
    move_to(live.activity, "review")
    student.page()
    for voted, _ in race(acts.vote(student), reveal(live)):
        is_stored = Review.objects.filter(own__author=student.member, voted_at__isnull=False).exists()
        seen.add((voted.status_code, is_stored, acts.attempt_of(student).final_choice_id))
    assert seen == {(200, True, live.right), (409, False, live.other)}


def test_a_live_answer_against_the_reveal_is_finished_or_refused(race, live):
    student, seen = live.enrol(), set()
    for answered, _ in race(acts.answer(student, live.right), reveal(live)):
        is_finished = Attempt.objects.filter(member=student.member, is_complete=True).exists()
        seen.add((answered.status_code, acts.has_answered(student), is_finished))
    assert seen == {(200, True, True), (409, False, False)}

"""Which texts reach students, as the worker and the encoder come and go."""

import random
import threading
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from benchmarks.load.writing import answers_to
from peerlight.courses.models import Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from peerlight.jobs.running import run_job, run_waiting_jobs
from peerlight.ml.encoder import Encoder
from tests.classroom import RIGHT_TEXTS, STEM, WRONG_TEXTS, Classroom
from tmpi_curation.activities import get_question_activity, open_question
from tmpi_curation.answering import flow
from tmpi_curation.kinds import CATCH_UP, REFIT_COURSE, REFIT_QUESTION
from tmpi_curation.live.rounds import ask_live, move_to
from tmpi_curation.model_loading import loaded_encoder
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.models.live import LiveRound, Phase
from tmpi_curation.screening import batches

WAITING = "being checked before you read them"
# Each passes the rules, so that only the encoder can tell.
CHATTER = [
    "Anyone want to get pizza after class and watch the hockey game tonight?",
    "My roommate keeps playing loud music and my laptop battery is almost dead",
    "Going skiing with my cousins this weekend, hope the weather stays nice",
    "The cafeteria coffee was cold again this morning and the bus was late",
    "Just finished the new season on Netflix and the ending was amazing",
]
# In place of 20 s, so that only `time_passes` ends a wait, however slow the machine.
PATIENCE = timedelta(hours=1)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch, settings):
    """Overrides the suite's: pages wait here, as they do on a site."""
    monkeypatch.setattr(flow, "LONGEST_WAIT", PATIENCE)
    settings.PEERLIGHT_SCREENING_WAIT_SECONDS = PATIENCE.total_seconds()


@pytest.fixture
def encoder(text_models):
    loaded_encoder(wait=True)


def work():
    run_waiting_jobs([REFIT_QUESTION.name, CATCH_UP.name])
    assert list(Job.objects.filter(state="failed").values_list("error", flat=True)) == []


def run_once(question):
    assert run_job(enqueue(REFIT_QUESTION, question.pk).pk)


def time_passes(span=PATIENCE):
    Explanation.objects.update(created_at=F("created_at") - span)
    LiveRound.objects.update(changed_at=F("changed_at") - span)
    Job.objects.update(**{field: F(field) - span for field in ("created_at", "run_after", "heartbeat_at")})


def worker_is_busy(kind=REFIT_QUESTION, state="running"):
    Job.objects.update_or_create(kind=kind.name, scope="0", defaults={"state": state, "heartbeat_at": timezone.now()})


def shown(student):
    student.page()
    return {item.explanation.text for item in student.shown()}


def write(question, choice, texts, **fields):
    rows = (Explanation(question=question, choice_id=choice, text=text, **fields) for text in texts)
    return Explanation.objects.bulk_create(rows)


def simulated(question, count, seed=0):
    answers = answers_to(question, random.Random(seed))
    return [next(answers).text for _ in range(count)]


def add_sample(classroom):
    choices = [ChoiceDraft("The truck"), ChoiceDraft("Neither", True, RIGHT_TEXTS[3:]), ChoiceDraft("The car")]
    save_question(classroom.question, QuestionDraft(STEM, choices))


def test_in_a_simulated_busy_evening_nobody_is_shown_a_text_that_is_later_withheld(classroom, encoder, monkeypatch):
    """Answers come faster than the worker screens them, and a fifth are off the topic."""
    for name, size in {"ENOUGH": 4, "THIN_BATCH": 6, "REST_BATCH": 2}.items():
        monkeypatch.setattr(batches, name, size)
    answers, members, backlog = answers_to(classroom.question, random.Random(1)), [], 0

    def attempt_of(member):
        return open_question(member, get_question_activity(member, classroom.activity.pk))

    for number in range(60):
        choice, text = next(answers)
        if number % 5 == 0:
            text = CHATTER[number // 5 % 5] + ["", " lol", " haha"][number // 25]
        members.append(member := classroom.enrol().member)
        flow.submit_answer(attempt_of(member), version=1, choice=choice, text=text, is_shared=True)
        if flow.review_of(attempt_of(member), may_wait=True).items:
            flow.submit_vote(attempt_of(member), 1)
        if number % 8 == 7:
            backlog = max(backlog, Explanation.objects.filter(verdict="pending").count())
            time_passes(PATIENCE / 2)
            run_once(classroom.question)
    reviews = [flow.items_to_review(attempt_of(member)) for member in members]
    work()

    assert set(Shown.objects.values_list("explanation__verdict", flat=True)) == {"passed"}
    assert backlog > 20
    assert all(reviews)
    assert set(Explanation.objects.values_list("verdict", flat=True)) == {"passed", "withheld"}
    assert Explanation.objects.filter(withheld_for="off_task").count() >= 5


def test_a_thin_choice_goes_first_and_the_rest_follow_in_bounded_runs(classroom, encoder):
    question, texts = classroom.question, simulated(classroom.question, batches.ENOUGH + 40)
    write(question, classroom.wrong, texts[: batches.ENOUGH], verdict="passed")
    write(question, classroom.wrong, texts[batches.ENOUGH :])
    (rare,) = write(question, classroom.right, RIGHT_TEXTS[:1])
    run_once(question)
    assert Explanation.objects.get(pk=rare.pk).verdict == "passed"
    assert Explanation.objects.filter(verdict="pending").count() == 41 - batches.REST_BATCH
    work()
    assert not Explanation.objects.filter(verdict="pending").exists()


def test_a_well_stocked_question_gives_way_to_a_thin_one(classroom, encoder, monkeypatch):
    monkeypatch.setattr(batches, "ENOUGH", 1)
    write(classroom.question, classroom.right, RIGHT_TEXTS[:1], verdict="passed")
    write(classroom.question, classroom.right, RIGHT_TEXTS[1:])
    Classroom().answered(Question.objects.latest("pk").version.option_list[0].id, WRONG_TEXTS[0])
    time_passes()
    run_once(classroom.question)
    assert classroom.question.explanations.filter(verdict="pending").count() == 3
    work()
    assert set(Explanation.objects.values_list("verdict", flat=True)) == {"passed"}


def test_a_copy_that_jumps_the_queue_does_not_displace_its_original(classroom, encoder, monkeypatch):
    monkeypatch.setattr(batches, "ENOUGH", 1)
    monkeypatch.setattr(batches, "REST_BATCH", 1)
    write(classroom.question, classroom.right, RIGHT_TEXTS[:1], verdict="passed")
    for choice in (classroom.right, classroom.wrong):
        write(classroom.question, choice, RIGHT_TEXTS[1:2])
    run_once(classroom.question)
    work()
    assert list(Explanation.objects.order_by("pk").values_list("withheld_for", flat=True)) == ["", "", "peer_copied"]


def test_the_page_waits_for_screening_and_then_shows_the_review(classroom):
    assertContains(classroom.enrol().answer(classroom.right, RIGHT_TEXTS[0]), "Finish now")
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    for part in (WAITING, '<noscript><meta http-equiv="refresh"', 'data-refresh="2"'):
        assertContains(student.page(), part)
    classroom.work()
    assert shown(student) == {RIGHT_TEXTS[0]}
    assertNotContains(student.page(), "refresh")


def test_a_text_that_has_passed_is_shown_before_it_is_ranked(classroom):
    write(classroom.question, classroom.right, RIGHT_TEXTS[:1], verdict="passed")
    assert shown(classroom.answered(classroom.wrong, WRONG_TEXTS[0])) == {RIGHT_TEXTS[0]}


@pytest.mark.parametrize("has_samples", [True, False])
def test_while_the_encoder_loads_the_wait_ends_in_samples_or_full_credit(
    classroom, text_models, monkeypatch, has_samples
):
    arrived = threading.Event()
    monkeypatch.setattr(Encoder, "load", lambda self: arrived.wait(60))
    if has_samples:
        add_sample(classroom)
    classroom.answered(classroom.right, CHATTER[0])
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    try:
        classroom.work()
        assertContains(student.page(), WAITING)
        time_passes()
        worker_is_busy()
        assert shown(student) == (set(RIGHT_TEXTS[3:]) if has_samples else set())
    finally:
        arrived.set()
    student.vote_for(student) if has_samples else student.act("finish")
    assert student.explanation.attempt.is_complete


def test_a_live_review_waits_from_when_it_starts(classroom):
    classroom.activity = ask_live(classroom.question)
    student, _ = (classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[:2])
    time_passes()
    worker_is_busy()
    move_to(classroom.activity, Phase.REVIEW)
    assertContains(student.page(), WAITING)
    classroom.work()
    assert shown(student) == {RIGHT_TEXTS[1]}


def test_the_api_says_why_a_review_is_empty_and_puts_off_a_thin_one_only_if_asked(classroom):
    def state(student, **query):
        reply = student.get("api_peer_state", classroom.activity.pk, **query).json()
        return reply["step"], len(reply["review"]), reply["is_screening"]

    _, hasty, student = (classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[:3])
    assert state(hasty) == ("review", 0, True)
    assert hasty.api("post", "api_peer_finish", classroom.activity.pk).json()["step"] == "result"
    add_sample(classroom)
    assert state(student, wait="true") == ("review", 0, True)
    assert state(student) == ("review", 1, False)


@pytest.mark.parametrize(
    ("kind", "state", "is_running"),
    [(REFIT_QUESTION, "done", True), (REFIT_COURSE, "running", True), (REFIT_COURSE, "done", False)],
)
def test_a_backlogged_worker_is_a_running_one(classroom, kind, state, is_running):
    student, _ = (classroom.answered(classroom.right, text) for text in RIGHT_TEXTS[:2])
    time_passes()
    worker_is_busy(kind, state)
    assert shown(student) == (set() if is_running else {RIGHT_TEXTS[1]})


def test_the_rules_stand_in_for_a_dead_worker_only_until_it_is_back(classroom, encoder):
    student, *_ = (classroom.answered(classroom.right, text) for text in (*RIGHT_TEXTS[:2], CHATTER[0], "idk"))
    worker_is_busy()
    time_passes()
    assert shown(student) == {RIGHT_TEXTS[1], CHATTER[0]}
    worker_is_busy()
    latecomer = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    assert shown(latecomer) == set()
    work()
    assert shown(latecomer) == set(RIGHT_TEXTS[:2])
    assertNotContains(student.page(), "pizza")


def test_a_shortlist_of_provisional_texts_from_an_earlier_release_is_screened_first(classroom, settings):
    write(classroom.question, classroom.right, [RIGHT_TEXTS[0], CHATTER[0]])
    run_once(classroom.question)
    Explanation.objects.update(verdict="provisional")
    time_passes()
    settings.PEERLIGHT_ENCODER = Encoder().name
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    assertContains(student.page(), WAITING)
    work()
    assert shown(student) == {RIGHT_TEXTS[0]}


def test_when_the_encoder_fails_to_load_the_rules_are_the_screen(classroom, settings, monkeypatch):
    gives_up = threading.Event()
    settings.PEERLIGHT_ENCODER = "absent"
    monkeypatch.setattr(Encoder, "load", lambda self: gives_up.wait(60) / 0)
    student, *_ = (classroom.answered(classroom.right, text) for text in (*RIGHT_TEXTS[:2], "idk"))
    classroom.work()
    assertContains(student.page(), WAITING)
    gives_up.set()
    work()
    assert shown(student) == {RIGHT_TEXTS[1]}

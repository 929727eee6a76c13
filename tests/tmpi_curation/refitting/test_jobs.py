import threading
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from peerlight.courses.privacy.personal import erase_member, personal_data
from peerlight.jobs.models import Embedding, Job
from peerlight.jobs.running import run_waiting_jobs
from peerlight.ml.encoder import DEFAULT_ENCODER, Encoder
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tmpi_curation.kinds import CATCH_UP, REFIT_QUESTION
from tmpi_curation.model_loading import obtain
from tmpi_curation.models import Explanation, ModelState, TextScore

CHATTER = "Anyone want to get pizza after class and watch the hockey game tonight?"
BARE = "same force"


def work():
    run_waiting_jobs([REFIT_QUESTION.name, CATCH_UP.name])
    assert list(Job.objects.filter(state="failed").values_list("error", flat=True)) == []


def verdicts(*students):
    return [(student.explanation.verdict, student.explanation.withheld_for) for student in students]


def test_new_texts_are_screened_in_full_and_their_scores_rank_them_before_any_vote(classroom, text_models):
    full, bare, chatter = (classroom.answered(classroom.right, text) for text in (RIGHT_TEXTS[1], BARE, CHATTER))
    copier = classroom.answered(classroom.right, RIGHT_TEXTS[1])
    Explanation.objects.update(verdict="provisional")
    work()
    assert verdicts(full, bare, chatter, copier) == [
        ("passed", ""),
        ("passed", ""),
        ("withheld", "off_task"),
        ("withheld", "peer_copied"),
    ]
    assert dict(TextScore.objects.values_list("pk", "version")) == {s.explanation.pk: "starter" for s in (full, bare)}
    assert full.explanation.standing.score > bare.explanation.standing.score + 0.2
    assert ModelState.objects.get(name=DEFAULT_ENCODER).state == "ready"

    assert personal_data(full.member)["text_scores"][0]["score"] == full.explanation.text_score.value
    embeddings = Embedding.objects.count()
    erase_member(full.member)
    assert list(TextScore.objects.values_list("pk", flat=True)) == [bare.explanation.pk]
    assert Embedding.objects.count() == embeddings - 1


def test_ranking_goes_on_while_the_encoder_downloads(classroom, text_models, monkeypatch):
    arrived, load = threading.Event(), Encoder.load
    monkeypatch.setattr(Encoder, "load", lambda self: arrived.wait(60) and load(self))
    good, chatter = (classroom.answered(classroom.right, text) for text in (RIGHT_TEXTS[0], CHATTER))
    try:
        run_waiting_jobs([REFIT_QUESTION.name])
        assert verdicts(good, chatter) == [("pending", "")] * 2
        assert good.explanation.standing.times_shown == 0
        assert ModelState.objects.get().state == "loading"
    finally:
        arrived.set()
    work()
    assert verdicts(good, chatter) == [("passed", ""), ("withheld", "off_task")]
    assert TextScore.objects.get().explanation == good.explanation


def test_a_failed_download_is_reported_and_retried_at_growing_intervals(
    classroom, text_models, settings, admin, tmp_path
):
    settings.PEERLIGHT_ENCODER = str(tmp_path / "absent")
    first = classroom.answered(classroom.right, RIGHT_TEXTS[0])
    work()
    second, thin = classroom.answered(classroom.wrong, WRONG_TEXTS[0]), classroom.answered(classroom.wrong, "idk")
    second.vote_for(first)
    work()
    assert verdicts(first, thin) == [("provisional", ""), ("withheld", "giving_up")]
    assert first.explanation.standing.times_chosen == 1
    state = ModelState.objects.get()
    assert (state.state, state.failures) == ("failed", 1)
    assert Job.objects.filter(kind=CATCH_UP.name, state="queued", run_after__gte=state.retry_at).exists()
    page = admin.get(reverse("peerlight:text_models")).text
    assert "Off for now" in page
    assert "absent could not be loaded" in page

    admin.post(reverse("peerlight:text_models"), {"load": ""})
    work()
    state.refresh_from_db()
    assert state.failures == 2
    assert state.retry_at > timezone.now() + timedelta(minutes=3)


def test_a_model_is_loaded_once(db):
    loads = []
    assert [obtain("counted", lambda: loads.append(1) or "model", wait=True) for _ in range(2)] == ["model"] * 2
    assert loads == [1]


def test_with_the_models_off_rules_and_votes_do_the_work(classroom, admin):
    right, wrong = classroom.seed()
    assert verdicts(right, wrong) == [("passed", "")] * 2
    assert not TextScore.objects.exists()
    assert not ModelState.objects.exists()
    assert f"export PEERLIGHT_ENCODER={DEFAULT_ENCODER}" in admin.get(reverse("peerlight:text_models")).text

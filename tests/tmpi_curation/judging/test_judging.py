from dataclasses import replace

import pytest

from peerlight.courses.models import Assignment, Question, ReferenceText
from peerlight.courses.privacy.personal import erase_member, personal_data
from peerlight.courses.questions.saving import draft_of, save_question
from peerlight.jobs.models import Job
from peerlight.jobs.running import run_job
from peerlight.ml.encoder import Encoder
from peerlight.ml.entailment import DEFAULT_ENTAILMENT_MODEL, Entailment
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS
from tmpi_curation.judging import jobs
from tmpi_curation.judging.grounds import grounds_for
from tmpi_curation.judging.inferring import loaded_entailment
from tmpi_curation.kinds import JUDGE_QUESTION
from tmpi_curation.model_loading import loaded_encoder
from tmpi_curation.models import Explanation, Inference, ModelState, Soundness
from tmpi_curation.text.soundness.judge import Judge

SOUND = RIGHT_TEXTS[0]
LUCKY = "The truck is heavier but the car is faster, so the weight and the speed cancel out."


@pytest.fixture
def quick(classroom, text_models):
    # Here first, since Python 3.11 can fail when two threads parse at once, as importing torch beside pytest does.
    Encoder().load()
    loaded_encoder(wait=True)


@pytest.fixture
def close(classroom, quick, settings):
    settings.PEERLIGHT_ENTAILMENT_MODEL = DEFAULT_ENTAILMENT_MODEL
    Entailment().load()
    loaded_entailment(classroom.question, {}, wait=True)


def work(classroom):
    for _ in range(10):
        classroom.work()
        if not (job := Job.objects.filter(kind=JUDGE_QUESTION.name, state="queued").first()):
            break
        run_job(job.pk)
    else:
        pytest.fail("Judging never came to rest.")
    assert list(Job.objects.filter(state="failed").values_list("error", flat=True)) == []


def judged():
    return dict(Soundness.objects.values_list("explanation__text", "value"))


def edit(classroom, **changes):
    question = Question.objects.get(pk=classroom.question.pk)
    return save_question(question, replace(draft_of(question), **changes))


def test_the_right_answers_explanations_are_judged_and_erased_with_their_text(classroom, close):
    sound, _ = classroom.seed()
    classroom.answered(classroom.right, LUCKY)
    work(classroom)
    assert judged().keys() == {SOUND, LUCKY}
    assert judged()[SOUND] > judged()[LUCKY]
    assert Inference.objects.count() == 2

    erase_member(sound.member)
    assert judged().keys() == {LUCKY}
    assert not Inference.objects.exists()


def test_a_new_expert_or_key_drops_soundness_at_once_and_it_is_judged_again(classroom, close):
    classroom.seed()
    classroom.answered(classroom.right, LUCKY)
    work(classroom)
    question = edit(classroom, expert_explanation="The truck's greater weight is cancelled by the car's greater speed.")
    assert judged() == {}
    work(classroom)
    assert judged()[LUCKY] > judged()[SOUND]

    edit(classroom, choices=[replace(c, is_correct=c.id == classroom.wrong) for c in draft_of(question).choices])
    assert judged() == {}
    work(classroom)
    assert judged().keys() == {WRONG_TEXTS[0]}


def test_only_contenders_are_read_closely_and_a_late_answer_changes_no_other(classroom, close, monkeypatch):
    monkeypatch.setattr(jobs, "CONTENDERS", 1)
    monkeypatch.setattr(jobs, "QUICK_BATCH", 3)
    monkeypatch.setattr("tmpi_curation.judging.grounds.PEERS", 3)
    for text in RIGHT_TEXTS:
        classroom.answered(classroom.right, text)
    work(classroom)
    before = judged()
    assert len(before) == len(RIGHT_TEXTS) > Inference.objects.count() > 0
    classroom.answered(classroom.right, LUCKY)
    work(classroom)
    assert judged().items() > before.items()


def test_the_encoder_judges_alone_while_the_slow_model_is_unavailable(
    classroom, quick, settings, tmp_path, monkeypatch
):
    settings.PEERLIGHT_ENTAILMENT_MODEL = absent = str(tmp_path)
    monkeypatch.setattr(Entailment, "load", lambda self: (tmp_path / "absent").read_bytes())
    classroom.seed()
    classroom.answered(classroom.right, LUCKY)
    work(classroom)
    assert judged()[SOUND] > judged()[LUCKY]
    assert ModelState.objects.get(name=absent).state == "failed"


def test_nothing_is_queued_with_the_models_off(classroom):
    classroom.seed()
    assert not Job.objects.filter(kind=JUDGE_QUESTION.name).exists()


def test_without_an_expert_it_is_judged_by_the_reading_and_what_the_teacher_pinned(classroom, quick):
    passage = "When a truck and a car collide, each exerts a force on the other. They are equal, by Newton's third law."
    for source, text in enumerate(["Cells divide by mitosis, which gives two nuclei.", passage]):
        ReferenceText.objects.create(course=classroom.course, source=source, text=text)
    question = edit(classroom, expert_explanation="")
    for text in (SOUND, LUCKY, RIGHT_TEXTS[1]):
        classroom.answered(classroom.right, text)
    Explanation.objects.filter(text=RIGHT_TEXTS[1]).update(decision="pinned")
    work(classroom)
    assert judged()[SOUND] > judged()[LUCKY]
    assert grounds_for(question, classroom.right, loaded_encoder(wait=True)).stand_ins == [passage, RIGHT_TEXTS[1]]
    ReferenceText.objects.filter(text=passage).delete()
    assert grounds_for(question, classroom.right, loaded_encoder(wait=True)).stand_ins == [RIGHT_TEXTS[1]]


def test_a_text_erased_while_the_model_reads_it_leaves_nothing(classroom, close, monkeypatch):
    student, _ = classroom.seed()
    soundness = Judge.soundness

    def erase_first(judge, texts, grounds):
        if judge.entailment:
            erase_member(student.member)
        return soundness(judge, texts, grounds)

    monkeypatch.setattr(Judge, "soundness", erase_first)
    run_job(Job.objects.get(kind=JUDGE_QUESTION.name).pk)
    assert Job.objects.filter(kind=JUDGE_QUESTION.name, state="done").exists()
    assert (judged(), Inference.objects.count()) == ({}, 0)


def test_a_students_download_has_it_only_once_the_key_is_out(classroom, quick):
    student, _ = classroom.seed()
    work(classroom)
    assert personal_data(student.member)["soundness"] == []
    student.page()
    student.vote_for(student)
    assert [row["soundness"] for row in personal_data(student.member)["soundness"]] == [judged()[SOUND]]
    Assignment.objects.update(reveal=Assignment.Reveal.NOT_YET)
    assert personal_data(student.member)["soundness"] == []

import io
import zipfile

import numpy as np
import pytest
from django.db.models import F
from django.urls import reverse

from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import enqueue, retrain
from peerlight.jobs.running import run_waiting_jobs
from peerlight.jobs.store import store_model
from tmpi_curation.kinds import REFIT_COURSE, RETRAIN_TEXTS
from tmpi_curation.model_loading import forget_models
from tmpi_curation.models import Explanation, ImportedPair, Retraining, TextScore, TrainingSettings
from tmpi_curation.scoring import retraining
from tmpi_curation.scoring.scorers import scorer_for, topic_of
from tmpi_curation.scoring.scores import score_all
from tmpi_curation.scoring.training_set import load_training_set
from tmpi_curation.scoring.versions import KIND, has_trained_on
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.model import Resources

PAGE = reverse("peerlight:discipline_models", args=["physics"])


def night():
    job = enqueue(RETRAIN_TEXTS, "physics")
    run_waiting_jobs([RETRAIN_TEXTS.name])
    job.refresh_from_db()
    assert not job.error
    return job.message


def tiny_bert(folder):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "because", "heavier", "downhill"]
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(folder)
    return str(folder)


def scored_by(question):
    score_all(question)
    return set(TextScore.objects.filter(explanation__question=question).values_list("version", flat=True))


def test_a_model_is_promoted_used_out_of_question_and_rolled_back(text_models, voted_course, admin, tmp_path):
    # This class prefers what the starter model does not, so a model of its own does better.
    course = voted_course(12, bare_ones_win=True)
    choices = {"fine_tuning_minutes": 1, "bert": tiny_bert(tmp_path), "style_encoder": ""}
    assert admin.post(reverse("peerlight:text_models"), choices).status_code == 302
    assert night().startswith("Promoted")
    version = StoredModel.objects.get(is_active=True)
    figures = version.figures
    assert [trial["model"] for trial in figures["candidates"]] == ["default", "linear", "rf", "bert_q"]
    assert figures["best"]["pearson"] > 0.5 > 0 > figures["incumbent"]["pearson"]
    assert (figures["trained"]["questions"], figures["held_out"]["questions"]) == (8, 4)
    assert Job.objects.filter(kind=REFIT_COURSE.name, scope=course.pk, state="queued").exists()
    page = admin.get(PAGE, {"version": version.pk}).text
    for expected in ("Fine-tuned BERT", "Permutation importance", "export PEERLIGHT_WORD_VECTORS="):
        assert expected in page

    seen, unseen = (next(q for q in course.questions.all() if has_trained_on(version, q) == on) for on in (True, False))
    assert (scored_by(seen), scored_by(unseen)) == ({"starter"}, {f"version {version.pk}"})
    assert night() == "Nothing has changed since the last retraining"

    version.file.storage.delete(version.file.name)
    forget_models()
    assert scorer_for("physics", unseen, wait=True).label == "starter"
    assert f"version {version.pk}" in admin.get(reverse("peerlight:text_models")).text

    admin.post(PAGE, {"use": "starter"})
    assert not StoredModel.objects.filter(is_active=True).exists()
    assert scored_by(unseen) == {"starter"}
    admin.post(PAGE, {"use": version.pk})
    assert StoredModel.objects.get(is_active=True) == version
    assert admin.post(reverse("peerlight:discipline_models", args=["biology"]), {"use": version.pk}).status_code == 404


def test_a_worse_candidate_is_not_promoted(text_models, voted_course, admin, tmp_path, monkeypatch):
    monkeypatch.setattr(retraining, "FEATURE_MODELS", ())
    TrainingSettings.objects.update(fine_tuning_minutes=1, bert=str(tmp_path / "a"), style_encoder=str(tmp_path / "b"))
    voted_course(12)
    training, _ = load_training_set("physics").split(None)
    ImportedPair.objects.filter(winner__question__in=training.questions).update(winner=F("loser"), loser=F("winner"))
    assert night().startswith("Kept")
    assert not StoredModel.objects.exists()
    page = admin.get(PAGE).text
    assert "so it was kept" in page
    assert "Fine-tuned BERT was left out" in page
    assert "Style encoder was left out" in page
    assert night().startswith("Nothing has changed")


def test_too_little_data_is_said_plainly_and_simulated_classes_do_not_count(text_models, voted_course, admin):
    simulated = voted_course(12, is_simulated=True)
    assert RETRAIN_TEXTS.name not in {job.kind for job in retrain(simulated.pk)}
    assert night().startswith("Too little data: 0 ")
    voted_course(2)
    assert night().startswith("Too little data: 2 ")
    assert Retraining.objects.get().outcome == "too-little"
    assert "So far there are 2." in admin.get(PAGE).text


def test_training_reads_only_shared_screened_text_and_scores_from_votes_alone(voted_course):
    voted_course(1)
    barred = [{"is_shared": False}, {"verdict": "withheld"}, {"verdict": "pending"}, {"decision": "hidden"}]
    for row, change in zip(Explanation.objects.all(), barred, strict=False):
        Explanation.objects.filter(pk=row.pk).update(text="a private thought", **change)
    data = load_training_set("physics")
    assert len(data.corpus) == 20
    assert "a private thought" not in data.corpus.texts
    TextScore.objects.bulk_create(TextScore(row.pk, row.pk % 5, "starter", 1) for row in Explanation.objects.all())
    assert np.array_equal(load_training_set("physics").labels.scores, data.labels.scores)


def test_held_out_questions_are_new_to_the_incumbent_and_keep_their_copies_with_them(voted_course):
    voted_course(12), voted_course(12)
    data = load_training_set("physics")
    _, first = data.split(None)
    training, second = data.split(StoredModel(figures={"trained_on": first.marks}))
    assert len(second.questions) == 8
    assert not second.families & (first.families | training.families)
    assert data.split(StoredModel(figures={"trained_on": data.marks})) is None


def test_a_stored_model_holds_no_students_own_word(voted_course):
    voted_course(2)
    Explanation.objects.filter(text="the box is heavier").update(text="zanzibar is heavier")
    data = load_training_set("physics")
    model = registry.create("linear").fit(data.corpus, data.labels)
    assert "zanzibar" in str(model.selection.names)
    retraining._forget_rare_words(model, data)
    stored = zipfile.ZipFile(io.BytesIO(registry.to_bytes(model)))
    contents = b"".join(map(stored.read, stored.namelist()))
    assert b"zanzibar" not in contents
    assert b"inertia" in contents


@pytest.mark.parametrize("name", ["linear", "bert_q"])
def test_any_promoted_candidate_can_give_the_priors(name, text_models, voted_course, tmp_path):
    voted_course(2)
    data = load_training_set("physics")
    model = registry.create(name, Resources(bert=tiny_bert(tmp_path))).fit(data.corpus, data.labels)
    figures = {"trained_on": data.marks, "replaced": None}
    version = store_model(KIND, "physics", registry.to_bytes(model), name=name, figures=figures, promote=True)
    question = voted_course(1, first=9).questions.get()
    assert scored_by(question) == {f"version {version.pk}"}
    texts, scores = zip(*question.explanations.values_list("text", "text_score__value"), strict=True)
    assert scores == pytest.approx(model.predict(Corpus.of(texts, [topic_of(question)] * len(texts))), abs=1e-3)

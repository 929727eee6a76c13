"""Each night, for each discipline: train candidates, and promote the best if it is no worse than the model in use."""

import math
import re
import time
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext

from peerlight.conf import options
from peerlight.formats.errors import InputError
from peerlight.jobs.models import Job
from peerlight.jobs.store import store_model
from peerlight.ml.encoder import Encoder
from tmpi_curation.model_loading import NotLoaded, loaded_encoder, obtain
from tmpi_curation.models import Retraining, TrainingSettings
from tmpi_curation.scoring.figures import Comparison, Importances, Size, TrialFigures
from tmpi_curation.scoring.scorers import FEATURE_MODELS, FINE_TUNED, NoCache, scorer_for
from tmpi_curation.scoring.training_set import TrainingSet, load_training_set, real_questions
from tmpi_curation.scoring.versions import FEWEST_QUESTIONS, KIND, put_in_use
from tmpi_curation.scoring.wording import MODELS
from tmpi_curation.screening.batches import screen_all
from tmpi_curation.text import registry
from tmpi_curation.text.default.model import STYLE_LAYERS
from tmpi_curation.text.evaluation import Evaluation, evaluate
from tmpi_curation.text.model import NothingToLearn, Resources, TextModel
from tmpi_curation.text.paper.availability import groups_off
from tmpi_curation.text.paper.importance import permutation_importance
from tmpi_curation.text.paper.models import FeatureModel
from tmpi_curation.text.screening.words import split_words

STYLE = "style"
IMPORTANCES_KEPT = 15
# A word that this many different texts use belongs to the subject, and not to a student.
COMMON_WORD = 5
_WORD_FEATURE = re.compile(r'\w+:(?:word|modal) "(.*)"')


@dataclass(frozen=True)
class Trial:
    model: TextModel
    evaluation: Evaluation
    seconds: float | None = None

    @classmethod
    def of(cls, model: TextModel, held_out: TrainingSet, seconds: float | None = None) -> "Trial":
        return cls(model, evaluate(model.predict(held_out.corpus), held_out.corpus, held_out.labels), seconds)

    def to_json(self) -> TrialFigures:
        accuracy = self.evaluation.pair_accuracy
        return {
            "model": self.model.name,
            "pearson": self.evaluation.pearson,
            "pair_accuracy": None if math.isnan(accuracy) else accuracy,
            "seconds": self.seconds,
            "notes": [] if isinstance(self.model, FeatureModel) else self.model.notes(),
        }


def retrain_discipline(job: Job) -> None:
    discipline, settings = job.scope, TrainingSettings.current()
    if not options.ENCODER:
        return job.report(1, gettext("The text models are off"))
    job.report(0, gettext("Loading the encoder"))
    try:
        encoder = loaded_encoder(wait=True)
    except NotLoaded as error:
        raise InputError(gettext("Nothing was trained. %(reason)s") % {"reason": error}) from error
    for question in real_questions(discipline):
        screen_all(question)
    data = load_training_set(discipline)
    resources = Resources(
        encoder,
        style_encoder=settings.style_encoder,
        bert=settings.bert,
        fine_tuning_seconds=60 * settings.fine_tuning_minutes,
    )
    digest = data.digest(replace(resources, encoder=Encoder(encoder.name)), groups_off(resources))
    last = Retraining.objects.filter(discipline=discipline, digest=digest).first()
    if last and (not last.figures["left_out"] or _fetch(resources).keys() == last.figures["left_out"].keys()):
        return job.report(1, gettext("Nothing has changed since the last retraining"))

    scorer = scorer_for(discipline, wait=True)
    incumbent = scorer.version if scorer else None
    if not (parts := data.split(incumbent)):
        Retraining(discipline, Retraining.Outcome.TOO_LITTLE, {"questions": len(data.families)}).save()
        return job.report(
            1,
            gettext("Too little data: %(count)s well-voted questions, of %(needed)s needed")
            % {"count": len(data.families), "needed": FEWEST_QUESTIONS},
        )
    training, held_out = parts
    length = Trial.of(registry.create("length"), held_out)
    to_beat = Trial.of(scorer.model, held_out) if scorer else length
    job.report(0.05, gettext("Downloading models"))
    left_out = _fetch(resources)
    trials = _try_candidates(job, resources, left_out, training, held_out)
    best = max(trials, key=lambda trial: trial.evaluation.pearson)
    job.report(0.9, gettext("Measuring the importance of each feature"))
    figures: Comparison = {
        "trained": _size(training),
        "held_out": _size(held_out),
        "incumbent": {**to_beat.to_json(), "version": incumbent.pk if incumbent else None} if scorer else None,
        "length": length.to_json(),
        "candidates": [trial.to_json() for trial in trials],
        "best": best.to_json(),
        "left_out": left_out,
        "importances": _importances(trials, held_out),
    }
    version = None
    if best.evaluation.no_worse_than(to_beat.evaluation):
        origins = {"trained_on": training.marks, "replaced": incumbent and incumbent.pk}
        stored = registry.to_bytes(best.model)
        version = store_model(
            KIND, discipline, stored, name=best.model.name, figures={**figures, **origins}, promote=False
        )
    outcome = Retraining.Outcome.PROMOTED if version else Retraining.Outcome.KEPT
    with transaction.atomic():
        Retraining(discipline, outcome, figures, digest).save()
        if version:
            put_in_use(discipline, version)
    scores = {"best": best.evaluation.pearson, "before": to_beat.evaluation.pearson}
    summary = gettext("%(outcome)s. %(model)s reached r = %(best).3f, against %(before).3f.")
    return job.report(1, summary % {"outcome": outcome.label, "model": MODELS[best.model.name], **scores})


def _fetch(resources: Resources) -> dict[str, str]:
    """Downloads the optional models if need be. Returns why any is unavailable."""

    def load_bert() -> None:
        from tmpi_curation.text.bert.network import Regressor

        Regressor(resources.bert, None, NoCache())

    wanted = {}
    if resources.style_encoder:
        wanted[STYLE] = resources.style_encoder, Encoder(resources.style_encoder, layers=STYLE_LAYERS).load
    if resources.fine_tuning_seconds:
        wanted[FINE_TUNED] = resources.bert, load_bert
    unavailable = {}
    for part, (name, load) in wanted.items():
        try:
            obtain(name, load, wait=True)
        except NotLoaded as error:
            unavailable[part] = str(error)
    return unavailable


def _try_candidates(
    job: Job, resources: Resources, left_out: Container[str], training: TrainingSet, held_out: TrainingSet
) -> list[Trial]:
    names = [registry.DEFAULT_MODEL, *FEATURE_MODELS]
    if resources.fine_tuning_seconds and FINE_TUNED not in left_out:
        names.append(FINE_TUNED)
    if STYLE in left_out:
        resources = replace(resources, style_encoder="")
    trials = []
    for done, name in enumerate(names):
        job.report(
            0.1 + 0.8 * done / len(names),
            gettext("%(model)s: training on %(count)s explanations")
            % {"model": MODELS[name], "count": len(training.corpus)},
        )
        started = time.monotonic()
        try:
            model = registry.create(name, resources).fit(training.corpus, training.labels)
        except NothingToLearn:
            continue
        if isinstance(model, FeatureModel):
            _forget_rare_words(model, training)
        trials.append(Trial.of(model, held_out, time.monotonic() - started))
    return trials


def _forget_rare_words(model: FeatureModel, training: TrainingSet) -> None:
    """A feature's name can hold a word. Renamed, it reads as absent, and the model is judged as it is stored."""
    users = Counter(word for text in set(training.corpus.texts) for word in set(split_words(text)))
    names = [
        "lexical:a rare word" if (match := _WORD_FEATURE.fullmatch(name)) and users[match[1]] < COMMON_WORD else name
        for name in model.selection.names
    ]
    model.selection = replace(model.selection, names=names)


def _importances(trials: list[Trial], held_out: TrainingSet) -> Importances | None:
    """Of the best candidate whose features have names."""
    for trial in sorted(trials, key=lambda trial: -trial.evaluation.pearson):
        if isinstance(trial.model, FeatureModel):
            features = permutation_importance(trial.model, held_out.corpus, held_out.labels)[:IMPORTANCES_KEPT]
            return {"model": trial.model.name, "features": [feature for feature in features if feature["mean"] > 0]}
    return None


def _size(part: TrainingSet) -> Size:
    return {"questions": len(part.questions), "texts": int(part.labels.known.sum())}

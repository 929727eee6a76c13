"""Whether correct answers come first, in science domains that the soundness model was neither fitted nor chosen on."""

import numpy as np
from scipy.stats import sem

from benchmarks.data import public_data
from benchmarks.report import Report
from benchmarks.text.sets import resources
from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.arrays import Bools, Floats
from peerlight.ml.entailment import Entailment
from peerlight.ml.metrics import auc
from tmpi_curation.text.corpus import Corpus
from tmpi_curation.text.soundness.fitting import fit_heads, marked_answers
from tmpi_curation.text.soundness.judge import Judge
from tmpi_curation.text.starter import load_starter

# Every third domain in name order, fixed before any figure was seen. The design was chosen on the others.
HELD_OUT = ("EM", "LF", "MS", "SE")
AUC_TARGET, TOP_TARGET = 0.85, 0.88
TOP = 3
DEFAULT = "Soundness"


def run(report: Report) -> None:
    encoder = resources().encoder
    entailment = Entailment(cache=encoder.cache)
    corpus, is_sound = marked_answers(VoteSet(public_data("graded/scientsbank")))
    is_held_out = np.isin([topic.group for topic in corpus.topics], HELD_OUT)[corpus.topic_of]
    report.progress("Fitting the soundness model without the held-out domains")
    heads = fit_heads(corpus.subset(~is_held_out), is_sound[~is_held_out], encoder, entailment)
    judge = Judge(encoder, entailment, heads)
    title = f"SciEntsBank's held-out domains ({', '.join(HELD_OUT)})"
    area, top = _compare(report, title, corpus.subset(is_held_out), is_sound[is_held_out], judge)
    report.check("Soundness on held-out domains, AUC", f"{area:.3f}", f"{AUC_TARGET} or more", area >= AUC_TARGET)
    report.check("Correct among the top three", f"{top:.1%}", f"{TOP_TARGET:.0%} or more", top >= TOP_TARGET)
    _compare(report, "Beetle", *marked_answers(VoteSet(public_data("off-task/beetle"))), judge)


def _compare(report: Report, title: str, corpus: Corpus, is_sound: Bools, judge: Judge) -> Floats:
    report.progress(f"Judging {title}")
    topics = [corpus.topics[topic] for topic in corpus.topic_of]
    experts = judge.encoder.sentence_vectors([topic.expert for topic in topics])
    without_experts = Corpus.of(corpus.texts, [topic._replace(expert="") for topic in topics])
    orders = {
        "Length": np.array([len(text.split()) for text in corpus.texts]),
        "The starter model's convincingness": load_starter(resources()).predict(corpus),
        "Cosine with the expert's text": (judge.encoder.sentence_vectors(corpus.texts) * experts).sum(axis=1),
        "Soundness with no expert's text": judge.soundness_in(without_experts),
        "Soundness by the encoder alone": Judge(judge.encoder, None, judge.heads).soundness_in(corpus),
        DEFAULT: judge.soundness_in(corpus),
        "A perfect order": is_sound.astype(float),
    }
    figures = {name: _by_question(corpus, is_sound, scores) for name, scores in orders.items()}
    report.table(
        f"{title}: means over {len(figures[DEFAULT])} questions, with standard errors",
        ["Ordered by", "AUC", "Correct among the top three"],
        [[name, *(f"{each.mean():.3f} ± {sem(each):.3f}" for each in rows.T)] for name, rows in figures.items()],
    )
    return figures[DEFAULT].mean(axis=0)


def _by_question(corpus: Corpus, is_sound: Bools, scores: Floats) -> Floats:
    """A question whose answers are all correct, or all not, has no order to get right."""
    questions = ((is_sound[rows], scores[rows]) for rows in corpus.topic_rows)
    return np.array(
        [
            [auc(labels, values), labels[np.argsort(-values, kind="stable")[:TOP]].mean()]
            for labels, values in questions
            if 0 < labels.sum() < len(labels)
        ]
    )

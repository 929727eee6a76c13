"""The paper's table on UKP and IBM ArgQ, and what a text prior saves in votes."""

from benchmarks.ranking.public_votes import held_out_accuracy
from benchmarks.report import Report
from benchmarks.text.held_out import figures, predictions
from benchmarks.text.sets import TITLES, development_texts, public_set

TARGETS = {"ukp": 0.78, "ibm-argq": 0.64}
PAPER = {"length": (0.54, 0.16), "rf": (0.58, 0.31), "bert": (0.60, 0.55), "bert_q": (0.64, 0.55)}
FEATURE_MODEL_FOLDS = 5
SPLITS = 5


def run(report: Report) -> None:
    _paper_table(report)
    for name, target in TARGETS.items():
        scores = predictions(name, "default", None)
        for topics, among in (("all topics", True), ("the half never looked at", ~development_texts(name))):
            r = figures(name, scores, among).pearson
            report.check(f"Pearson r on {TITLES[name]}, {topics}", f"{r:.3f}", str(target), r >= target)
    _votes_saved(report)


def _paper_table(report: Report) -> None:
    protocols: list[tuple[str, str, int | None, bool]] = [
        ("length", "", None, False),
        *((model, f"{FEATURE_MODEL_FOLDS} folds", FEATURE_MODEL_FOLDS, False) for model in ("linear", "dtree", "rf")),
        ("default", "one topic", None, False),
        ("default", "one debate", None, True),
    ]
    rows = []
    for model, held_out, folds, by_group in protocols:
        report.progress(f"Cross-validating {model}")
        row: list[object] = [model, held_out]
        for name, published in zip(TARGETS, PAPER.get(model, ("", "")), strict=True):
            result = figures(name, predictions(name, model, folds, by_group))
            row += [published, result.pearson, result.pair_accuracy]
        rows.append(row)
    rows += [[m, "see text_bert", PAPER[m][0], "", "", PAPER[m][1], "", ""] for m in ("bert", "bert_q")]
    columns = [f"{TITLES[name]}: {column}" for name in TARGETS for column in ("paper", "our r", "pairs")]
    report.table("Mean Pearson r with Bradley-Terry scores, and pair accuracy", ["Model", "Held out", *columns], rows)


def _votes_saved(report: Report) -> None:
    rows = []
    for name in TARGETS:
        votes, prior = public_set(name).votes, predictions(name, "default", None, True)
        ours, theirs = (
            held_out_accuracy(votes, "choice", 0.10, prior, SPLITS),
            held_out_accuracy(votes, "bt-ilsr", 0.22, splits=SPLITS),
        )
        rows.append([TITLES[name], held_out_accuracy(votes, "bt-ilsr", 0.10, splits=SPLITS), theirs, ours])
        measure = f"Default ranking of {TITLES[name]} with 10% of pairs"
        report.check(measure, f"{ours:.3f}", f"{theirs:.3f}, that of bt-ilsr with 22%", ours >= theirs)
    report.table(
        f"Accuracy on a held-out quarter of the pairs; mean of {SPLITS} splits. The prior never saw the debate.",
        ["Set", "bt-ilsr, 10% of pairs", "bt-ilsr, 22%", "Default with text, 10%"],
        rows,
    )

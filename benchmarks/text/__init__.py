"""Text models and screening, beside the paper and the targets. Fine-tuned BERT's accuracy is `text_bert`."""

from pkgutil import resolve_name

from benchmarks.report import Report

PARTS = ("arguments", "classroom", "starter", "screening", "soundness", "retraining", "fine_tuning")


def run(report: Report) -> None:
    for part in PARTS:
        resolve_name(f"{__name__}.{part}:run")(report)

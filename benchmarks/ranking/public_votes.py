"""Crowd workers' pairs from UKP and IBM ArgQ, with no text prior."""

from dataclasses import replace

import numpy as np

from benchmarks.data import public_data
from benchmarks.report import Report
from peerlight.formats.vote_sets import VoteSet
from peerlight.ml import metrics
from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.loading import load_votes
from tmpi_curation.ranking.methods import rank
from tmpi_curation.ranking.validity import external_validity
from tmpi_curation.ranking.votes import Votes

SETS = {"UKP": "votes/ukp", "IBM ArgQ": "votes/ibm-argq"}
SHARES = (0.05, 0.10, 0.25, 0.50, 0.75)
METHODS = ("choice", "bt", "bt-ilsr", "elo", "winrate")
SPLITS = 3


def run(report: Report) -> None:
    sets = {name: load_votes(VoteSet(public_data(path))) for name, path in SETS.items()}
    accuracy = {
        (name, method): [held_out_accuracy(loaded.votes, method, share) for share in SHARES]
        for name, loaded in sets.items()
        for method in METHODS
    }
    report.table(
        f"Accuracy on a held-out quarter of the pairs, by the share of all pairs fitted; mean of {SPLITS} splits",
        ["Set", "Method", *(f"{share:.0%}" for share in SHARES)],
        [[*key, *values] for key, values in accuracy.items()],
    )
    default = accuracy["UKP", "choice"][-1]
    report.check("Default method on UKP's held-out quarter", f"{default:.3f}", "0.93", default >= 0.93)

    checks = [external_validity(loaded.votes, loaded.reference, loaded.words, METHODS) for loaded in sets.values()]
    report.table(
        "External validity: mean Pearson r with the reference scores, within topics",
        ["Method", *sets],
        [[rows[0]["method"], *(row["value"] for row in rows)] for rows in zip(*checks, strict=True)],
    )


def held_out_accuracy(
    votes: Votes, method: str, share: float, prior: Floats | None = None, splits: int = SPLITS
) -> float:
    accuracies = []
    for seed in range(splits):
        place = np.random.default_rng(seed).permutation(len(votes.pairs)) / len(votes.pairs)
        score = rank(replace(votes, pairs=votes.pairs[place < share]), method, prior).score
        held_out = votes.pairs[place >= 0.75]
        accuracies.append(metrics.pair_accuracy(score, held_out.winner, held_out.loser))
    return metrics.mean(accuracies)

"""The pooled fit on simulated data of the paper's size."""

import resource
import statistics
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

from benchmarks.report import Report
from highlights.model.answers import Attempt, tabulate
from highlights.model.pooled import PooledModel, fit_pooled
from highlights.model.simulation import Readers, all_questions, invent_material, simulate_attempts

STUDENTS, SECTIONS, READINGS, HIGHLIGHTED_READINGS = 11_134, 897, 830_320, 27_019
# The paper says only that a section has few questions.
QUESTIONS, SENTENCES = 3, 100
SEED = 2002


class Figures(NamedTuple):
    answers: int
    highlighted_readings: int
    table_seconds: float
    fit_seconds: float
    gigabytes: float
    stored_megabytes: float
    update_seconds: float


def run(report: Report) -> None:
    report.progress("Fitting at the paper's size")
    # A fresh process, so that the peak memory is this fit's alone.
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        figures = pool.submit(measure).result()
    report.table(
        f"The pooled model on {STUDENTS:,} simulated students and {SECTIONS} sections (processor time)",
        ["Measure", "Figure"],
        [
            ["Answers", f"{figures.answers:,}"],
            ["Highlighted readings", f"{figures.highlighted_readings:,}"],
            ["Simulating, match scores and the table", f"{figures.table_seconds:.1f} s"],
            ["Fitting", f"{figures.fit_seconds:.1f} s"],
            ["Stored model", f"{figures.stored_megabytes:.1f} MB"],
            ["Loading it, updating one student and predicting for them", f"{figures.update_seconds * 1000:.0f} ms"],
        ],
    )
    seconds = figures.table_seconds + figures.fit_seconds
    met = seconds < 60 and figures.gigabytes < 2
    report.check("Pooled fit at the paper's size", f"{seconds:.1f} s, {figures.gigabytes:.2f} GB", "60 s and 2 GB", met)


def measure() -> Figures:
    start = time.process_time()
    # Each section's count of highlighters is rounded, so half a reading more keeps the total above the paper's.
    highlighting = (HIGHLIGHTED_READINGS + SECTIONS / 2) / READINGS
    readers = Readers(STUDENTS, highlighting=highlighting, reading=READINGS / (STUDENTS * SECTIONS))
    material = invent_material(SEED, SECTIONS, QUESTIONS, SENTENCES)
    questions = all_questions(material)
    answers = tabulate(questions, (attempt for attempt, _ in simulate_attempts(material, readers, SEED)))
    tabulated = time.process_time()
    stored = fit_pooled(answers).to_bytes()
    fitted = time.process_time()

    answered = dict(list(questions.items())[: len(answers) // STUDENTS])
    attempts = [Attempt("0", name, number % 3 > 0, (3, 20, 41)) for number, name in enumerate(answered)]

    def update() -> None:
        own = tabulate(answered, attempts)
        PooledModel.from_bytes(stored).with_students(own).predict(own)

    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Figures(
        len(answers),
        len(answers.markings.rows) // QUESTIONS,
        tabulated - start,
        fitted - tabulated,
        peak_bytes / 1e9,
        len(stored) / 1e6,
        statistics.median(timeit.repeat(update, timer=time.process_time, number=1)),
    )

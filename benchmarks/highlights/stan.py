"""The paper's a+d+h model on one section, fitted by Stan as in the paper and by Peerlight."""

import hashlib
import json
import os
import resource
import statistics
import subprocess
import time
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit

from benchmarks.report import Report
from highlights.model.answers import Answers
from highlights.model.catalogue import predict
from highlights.model.folds import assign_folds
from highlights.model.simulation import Readers, simulate_course
from peerlight.ml.arrays import Floats

CHAINS, WARM_UP, DRAWS = 4, 2000, 2000
SEED = 2001
CLASS_SIZES = (30, 60)
HOW_TO_INSTALL = (
    "set CMDSTAN to a CmdStan folder. `micromamba create -p DIR -c conda-forge cmdstan` puts one in DIR/bin/cmdstan"
)


def run(report: Report) -> None:
    if not (cmdstan := os.environ.get("CMDSTAN")):
        report.skip("Agreement and speed beside Stan", HOW_TO_INSTALL)
        return
    program = _compile(Path(cmdstan), report)
    results = [_compare(program, students, report) for students in CLASS_SIZES]
    report.table(
        "One simulated section of 5 questions, a fifth of the answers held out (processor time)",
        ["Students", "Stan", "Peerlight", "Ratio", "r, all answers", "r, held out"],
        [
            [students, f"{stan:.1f} s", f"{ours * 1000:.1f} ms", f"{stan / ours:.0f}x", f"{r:.4f}", f"{r_held:.4f}"]
            for students, (stan, ours, r, r_held) in zip(CLASS_SIZES, results, strict=True)
        ],
    )
    ratio = min(stan / ours for stan, ours, *_ in results)
    agreement = min(min(correlations) for _, _, *correlations in results)
    report.check("Fitting one section, beside Stan", f"{ratio:.0f}x", "200x", ratio >= 200)
    report.check("Correlation with Stan's predictions", f"{agreement:.4f}", "0.99 or more", agreement >= 0.99)


def _compare(program: Path, students: int, report: Report) -> tuple[float, float, float, float]:
    report.progress(f"Sampling with Stan, {students} students")
    # The paper's data holds only readings with highlights.
    answers, _ = simulate_course(Readers(students, highlighting=1.0), SEED, sections=1)
    held_out = assign_folds(answers, "student-questions") == 0
    answers = answers.hiding(held_out)
    before = _child_seconds()
    theirs = _sample(program, answers)
    stan_seconds = _child_seconds() - before
    ours = predict(answers, "a+d+h").p
    seconds = statistics.median(timeit.repeat(lambda: predict(answers, "a+d+h"), timer=time.process_time, number=1))
    return stan_seconds, seconds, np.corrcoef(ours, theirs)[0, 1], np.corrcoef(ours[held_out], theirs[held_out])[0, 1]


def _compile(cmdstan: Path, report: Report) -> Path:
    """The program is kept in the CmdStan folder, where CmdStan builds its own parts too."""
    source = Path(__file__).with_name("section.stan").read_bytes()
    program = cmdstan.resolve() / f"peerlight_{hashlib.sha256(source).hexdigest()[:12]}"
    if not program.exists():
        report.progress("Compiling the Stan model. This happens once, and is not timed.")
        program.with_suffix(".stan").write_bytes(source)
        make = ["make", "STAN_NO_RANGE_CHECKS=true", "STANCFLAGS=--O1", str(program)]
        # conda-forge's TBB needs the C++ library that lies beside it, which may be newer than the system's.
        environment = os.environ | {"LDFLAGS": "-L$(TBB_LIB)"}
        subprocess.run(make, cwd=cmdstan, env=environment, check=True, stdout=subprocess.DEVNULL)
    return program


def _sample(program: Path, answers: Answers) -> Floats:
    """The posterior mean of every row's chance of success."""
    known, (hms, nhms) = answers.known, np.hsplit(answers.scores(), 2)
    students, questions = len(answers.student_ids), len(answers.question_ids)
    data = {
        "answers": int(known.sum()),
        "students": students,
        "questions": questions,
        "student": (answers.student[known] + 1).tolist(),
        "question": (answers.question[known] + 1).tolist(),
        "correct": answers.correct[known].astype(int).tolist(),
        "hms": hms[known].tolist(),
        "nhms": nhms[known].tolist(),
    }
    with TemporaryDirectory() as folder:
        Path(folder, "data.json").write_text(json.dumps(data))
        draws = np.vstack([_chain(program, Path(folder), chain) for chain in range(1, CHAINS + 1)])
    scale, ability, difficulty, weights = np.hsplit(draws, np.cumsum([4, students, questions]))
    # Stan writes matrices column by column.
    alpha, beta = np.moveaxis(weights.reshape(len(draws), 2, 4, questions)[..., answers.question], 1, 0)
    parts = [
        ability[:, answers.student],
        -difficulty[:, answers.question],
        np.einsum("dpn,np->dn", alpha, hms),
        np.einsum("dpn,np->dn", beta, nhms),
    ]
    return expit(np.einsum("ds,sdn->dn", scale, parts)).mean(axis=0)


def _chain(program: Path, folder: Path, chain: int) -> Floats:
    arguments = f"sample num_warmup={WARM_UP} num_samples={DRAWS} id={chain} random seed={SEED} data file=data.json"
    subprocess.run([program, *arguments.split()], cwd=folder, check=True, capture_output=True)
    header, *rows = (line for line in (folder / "output.csv").read_text().splitlines() if not line.startswith("#"))
    parameters = [column for column, name in enumerate(header.split(",")) if not name.endswith("__")]
    return np.loadtxt(rows, delimiter=",", usecols=parameters)


def _child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

SENTENCES = [
    "Bees carry pollen from one flower to the next.",
    "Granite forms when magma cools slowly underground.",
    "The Moon's gravity raises the tides.",
]
QUESTIONS = {"bees": "How are plants pollinated?", "rock": "Where does igneous rock come from?"}


def write(folder, **files):
    for name, rows in files.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)


def call(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture
def folder(tmp_path):
    """Students answer well on the one sentence that they marked. Two new students, on a new question, are asked for."""
    rng = np.random.default_rng(0)
    responses = [
        [student, question, int(rng.random() < (0.9 if student % 3 == position else 0.3))]
        for student in range(120)
        for position, question in enumerate(QUESTIONS)
    ]
    questions = QUESTIONS | {"sea": "Why does the sea rise and fall twice a day?"}
    highlights = [[student, "s", f"n{student % 3}"] for student in range(120)]
    write(
        tmp_path,
        responses=[["student", "question", "correct"], ["moon", "sea", ""], *responses, ["bee", "sea", ""]],
        questions=[["question", "section", "text"], *([name, "s", text] for name, text in questions.items())],
        sentences=[["section", "sentence", "text"], *(["s", f"n{n}", text] for n, text in enumerate(SENTENCES))],
        highlights=[["student", "section", "sentence"], *highlights, ["moon", "s", "n2"], ["bee", "s", "n0"]],
    )
    return tmp_path


def test_highlights_carry_over_to_a_new_question_by_meaning(folder):
    header, moon, bee = csv.reader(io.StringIO(call("predict_answers", folder)))
    assert (header, moon[:2], bee[:2]) == (["student", "question", "p"], ["moon", "sea"], ["bee", "sea"])
    assert float(moon[2]) > float(bee[2]) + 0.2


def test_without_highlights_new_students_are_alike(folder):
    moon, bee = csv.DictReader(io.StringIO(call("predict_answers", folder, "--model=no-highlights", "--intervals")))
    assert float(moon["low"]) < float(moon["p"]) == float(bee["p"]) < float(moon["high"])


def test_evaluation_is_written_as_json(folder):
    result = json.loads(call("evaluate_answers", folder, "--quick"))
    assert (result["verdict"], result["counts"]["answers"]) == ("helps", 240)


def test_highlights_without_questions_are_refused_not_ignored(folder):
    (folder / "questions.csv").unlink()
    with pytest.raises(CommandError, match=r"needs a questions\.csv"):
        call("predict_answers", folder)


def test_responses_alone_do_not_load_torch(tmp_path):
    write(tmp_path, responses=[["student", "question", "correct"], ["a", "q", 1], ["b", "q", 1], ["c", "q", ""]])
    script = (
        "import sys, django.core.management as m; m.execute_from_command_line(sys.argv); print('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "predict_answers", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=True)
    _, row, loaded_torch = result.stdout.split()
    assert float(row.removeprefix("c,q,")) > 0.6
    assert loaded_torch == "False"

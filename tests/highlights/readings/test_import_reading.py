import json

import pytest
from django.core.management import CommandError, call_command


def test_a_dry_run_prints_sentences_and_questions(tmp_path, capsys):
    (tmp_path / "a.md").write_text("# Area\n\nIt is $r^2$. It grows.\n\nWhich?\n\n1. $r^2$\n2. None\n\nAnswer: A\n")
    call_command("import_reading", tmp_path / "a.md", "--dry-run")
    [section] = json.loads(capsys.readouterr().out)["sections"]
    assert (section["title"], section["sentences"]) == ("Area", ["It is r^2.", "It grows."])
    assert section["questions"][0]["choices"] == [{"text": "r^2", "correct": True}, {"text": "None", "correct": False}]


def test_a_bad_file_is_one_message(tmp_path):
    (tmp_path / "a.cnxml").write_text("<document>\n<para>")
    with pytest.raises(CommandError, match=r"a\.cnxml, line 2"):
        call_command("import_reading", tmp_path / "a.cnxml", "--dry-run")

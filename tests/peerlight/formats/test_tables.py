import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.errors import InputError
from peerlight.formats.tables import read_table

CLEAN = "topic,id,text\nforces,a,Déjà vu\nforces,b,Œuf à 5 €\n"


def read(tmp_path, content):
    path = tmp_path / "texts.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, ["topic", "id", "text"], ["reference"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n,,,\r\n"),
        CLEAN.replace("topic,id,text", "Topic ,ID,Text"),
        CLEAN.replace("é", "e\u0301"),
        "Exported answers\n\n" + CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, content).columns == {
        "topic": ["forces", "forces"],
        "id": ["a", "b"],
        "text": ["Déjà vu", "Œuf à 5 €"],
        "reference": ["", ""],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "texts.csv: the header lacks topic, id, text"),
        ("topic,text\n", "line 1: the header lacks id"),
        ("topic,id,text,ID\n", "line 1: the column id appears twice"),
        ('topic,id,text\nt,a,"two\nlines"\nt,b,one, two\n', "line 4: more cells than the header"),
        ('topic,id,text\nt,a,"never closed\nt,b,lost\n', "line 2: this row cannot be read"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_numbers_in_other_spellings(tmp_path):
    table = read(tmp_path, "topic;id;text;reference\nt;a;x;−0,5\nt;b;x;1e-1\n")
    assert table.numbers("reference") == [-0.5, 0.1]
    with pytest.raises(InputError, match="line 2: reference must be a number, not 'inf'"):
        read(tmp_path, "topic,id,text,reference\nt,a,x,inf\n").numbers("reference")


@given(st.lists(st.text('ab é,;"\n\t=', max_size=12).map(str.strip), max_size=8), st.sampled_from(",;\t"))
def test_whatever_csv_writes_reads_back(tmp_path_factory, texts, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([["topic", "id", "text"], *(["t", "i", t] for t in texts)])
    assert read(tmp_path_factory.mktemp("table"), written.getvalue())["text"] == texts

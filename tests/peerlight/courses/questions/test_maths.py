"""Maths in titles and search, also as 084979e stored them, and the limit on an image's pixels."""

import io
from base64 import b64encode
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from PIL import Image

from peerlight.courses.models import Question
from peerlight.courses.questions.images import render_with_images, store_image
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, create_questions
from peerlight.courses.questions.searching import search
from peerlight.formats.documents.recognition import read_path
from peerlight.formats.errors import InputError
from tests.peerlight.courses.library.test_importing_again import added_by
from tests.peerlight.courses.library.test_library import upload
from tests.peerlight.formats.maths.test_tex import CASES

MIGRATION = import_module("peerlight.courses.migrations.0014_mend_titles_and_search")
PRICES = "Un café coûte 5$, puis 8$. Quelle est la hausse?"


def stored(room, stem, **as_released):
    (question,) = create_questions(room.course, [QuestionDraft(stem, [ChoiceDraft("3$", True), ChoiceDraft("13$")])])
    Question.objects.filter(pk=question.pk).update(has_old_reading=True, **as_released)
    MIGRATION.mend(apps, SimpleNamespace(connection=connection))
    return Question.objects.get(pk=question.pk)


@pytest.mark.parametrize(
    ("stem", "before", "after"),
    [
        (r"Is $\frac{5}{8}$ over $3^{12}$ or $\sqrt{7}$?", "Is 58 over 312 or 7?", "Is 5/8 over 3^12 or √7?"),
        (r"Is $\frac{5}{8}$" + " so" * 30, "Is 58" + " so" * 21 + "…", "Is 5/8" + " so" * 21 + "…"),
        (r"Is $\SI{2}{m}$ 10<sup>3</sup>?", r"Is $\SI{2}{m}$ 103?", "Is 2 m 10³?"),
        (PRICES, "Un café coûte 5,puis8. Quelle est la hausse?", PRICES),
        (r"$\frac{5}{8}$", "Fractions", "Fractions"),
        (r"Is $\frac{5}{8}$ large?", "Is", "Is"),
    ],
)
def test_only_automatic_titles_are_mended(classroom, stem, before, after):
    assert stored(classroom, stem, title=before).title == after


def test_maths_is_found_by_its_value_and_as_typed(classroom):
    stored(classroom, r"Is $\frac{5}{8}$ over $3^{12}$ or $10^{-4}$?", search_text="")
    found = {
        q: search(Question.objects.all(), q).count() for q in ("5/8", "3¹²", "3^12", "10^-4", r"\frac", "58", "312")
    }
    assert [q for q, count in found.items() if not count] == ["58", "312"]


def test_french_prices_are_shown_as_typed(classroom):
    assert added_by(classroom, (CASES / "sheet_french_prices.csv").read_bytes()) == 1
    assert (
        render_with_images(Question.objects.latest("pk").version.stem, classroom.course.pk).strip()
        == f"<p>{PRICES}</p>"
    )


def test_prices_that_were_taken_for_maths_are_not_imported_again(classroom):
    stored(classroom, PRICES, fingerprint="as released", first_fingerprint="as released")
    assert added_by(classroom, (CASES / "sheet_french_prices.csv").read_bytes()) == 0


def test_an_image_with_too_many_pixels_names_the_limit(classroom, tmp_path):
    Image.new("1", (8000, 7000)).save(png := io.BytesIO(), "PNG")
    image = f'<img alt="Map" src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">'
    with pytest.raises(InputError, match="50 megapixels"):
        store_image(classroom.course.pk, png.getvalue())
    bank = (
        f'<quiz><question type="truefalse"><questiontext format="html"><text><![CDATA[Big? {image}]]></text>'
        '</questiontext><answer fraction="100"><text>true</text></answer>'
        '<answer fraction="0"><text>false</text></answer></question></quiz>'
    )
    assert "50 megapixels" in upload(classroom, bank.encode()).text
    (page := tmp_path / "page.html").write_text(f"<h1>Maps</h1><p>Look.</p>{image}")
    assert "50 megapixels" in repr(read_path(page))

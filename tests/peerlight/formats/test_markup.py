import html

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.markup import locate_images, markdown_as_text, render_markdown, render_plain

BOTH = pytest.mark.parametrize("render", [render_markdown, render_plain])


@BOTH
@pytest.mark.parametrize("text", ["$a_1 b_2$", r"\(a_1 b_2\)", "$$a_1\nb_2$$", r"\[a_1 b_2\]", r"$\ce{H2O}$"])
def test_maths_becomes_mathml(render, text):
    assert "<msub>" in render(f"So {text} holds.")


@BOTH
@pytest.mark.parametrize("text", ["It costs $5 and $10.", "Between $5-$10", "Il coûte 5 $ ou 10 $."])
def test_prices_stay_prices(render, text):
    assert text in render(text)


@BOTH
def test_broken_maths_is_shown_as_typed(render):
    assert r"<code>$\frac{a&lt;$</code>" in render(r"$\frac{a<$")


def test_a_students_stars_and_tags_stay():
    assert render_plain("F=m*a*2 <b>\nso") == "F=m*a*2 &lt;b&gt;<br>so"


def test_only_our_own_images_load():
    rendered = locate_images(
        render_markdown('![A "cart"](cart.png) ![x](https://example.org/x.png) `<img src="`'), "/i/"
    )
    page = lxml.html.fromstring(rendered)
    assert [image.get("src") for image in page.iter("img")] == ["/i/cart.png", None]
    assert '<img src="' in page.text_content()


def test_the_words_of_markdown():
    assert markdown_as_text("A **2 kg** cart &\n\n$v=3$") == "A 2 kg cart & v = 3"


PIECES = ["<script>", "<img src=x onerror=y>", "[a](javascript:b)", "$", r"\text{", "}", "<math>", "<style>", '"', "a"]


@BOTH
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_nothing_active_survives(render, text):
    for element in lxml.html.fromstring(f"<div>{render(text)}</div>").iter():
        assert element.tag not in {"script", "style"}
        assert "onerror" not in element.attrib
        assert "javascript" not in element.get("href", "")


@given(st.text(st.characters(exclude_characters="$\\\n")))
def test_plain_text_without_maths_is_unchanged(text):
    assert html.unescape(render_plain(text)) == text

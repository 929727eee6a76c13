import pytest
from hypothesis import given
from hypothesis import strategies as st

from highlights.anchoring import reanchor, segment, select
from peerlight.formats.markup import render_markdown

MOON = "The Moon pulls on the whole ocean."
BULGE = "Water gathers in two bulges on opposite sides."
TURN = "The planet turns under them every day."
WIND = "Wind makes waves of quite another kind."
SHORE = "They break when they reach the shore."


def text(*paragraphs):
    return segment(render_markdown("\n\n".join(paragraphs)))[1]


def highlight(where, quote):
    start = where.content.index(quote)
    return select(where, start, start + len(quote))


@pytest.mark.parametrize(
    ("revised", "quote", "expected"),
    [
        (["😀 New.", f"{MOON} {BULGE} {TURN}"], "two bulges", "two bulges"),
        ([f"{WIND} {SHORE}", f"{MOON} {BULGE} {TURN}"], TURN, TURN),
        ([MOON, f"{BULGE} {TURN}"], f"{MOON} {BULGE}", f"{MOON}\n{BULGE}"),
        ([f"{MOON} {BULGE.replace('two', 'two low')} {TURN}"], "in two bulges", "in two low bulges"),
        ([f"{MOON} {BULGE.replace('gathers', 'collects')} {TURN}"], "opposite sides.", "opposite sides."),
        ([f"{MOON} {BULGE.replace('two bulges', 'heaps')} {TURN}"], "two bulges", None),
        ([f"{MOON} {TURN}"], f"{MOON} {BULGE}", MOON),
        ([f"{MOON} {TURN}"], BULGE, None),
        ([f"{MOON} Nobody knew why for centuries. {TURN}"], BULGE, None),
        ([f"{MOON} {TURN}", f"{WIND} {SHORE}", f"In summary, remember this. {BULGE}"], BULGE, None),
        ([f"{MOON[:-1]}, and w{BULGE[1:]} {TURN}"], "two bulges", "two bulges"),
        ([], MOON, None),
    ],
)
def test_a_highlight_follows_its_text_or_is_unplaced(revised, quote, expected):
    old = text(f"{MOON} {BULGE} {TURN}", f"{WIND} {SHORE}")
    [placed] = reanchor(old, text(*revised), [highlight(old, quote)])
    assert (placed and placed.quote) == expected


def test_a_deleted_sentence_does_not_jump_to_its_twin():
    old, new = text(f"{MOON} {BULGE}", f"{WIND} {BULGE}"), text(MOON, f"{WIND} {BULGE}")
    first, second = (select(old, *old.sentences[number][:2]) for number in (1, 3))
    assert reanchor(old, new, [first, second]) == [None, highlight(new, BULGE)]


def test_equations_are_told_apart():
    old, new = text(MOON, "$$a=1$$", "$$b=2$$", TURN), text(MOON, "$$b=2$$", TURN)
    deleted, kept = reanchor(old, new, [select(old, *old.sentences[number][:2]) for number in (1, 2)])
    assert (deleted, new.readable(kept.start, kept.end)) == (None, "b = 2")


def test_an_unplaced_highlight_returns_with_its_text():
    first, second = text(f"{MOON} {BULGE} {TURN}"), text(f"{MOON} {TURN}")
    third = text(WIND, f"{MOON} {BULGE} {TURN}")
    assert reanchor(second, third, [highlight(first, BULGE)]) == [highlight(third, BULGE)]


sentences = st.sampled_from([MOON, BULGE, TURN, WIND, "Solution", "…", "$x$", BULGE.replace("two", "three")])
paragraphs = st.lists(st.lists(sentences, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=6)


@given(paragraphs, paragraphs, st.data())
def test_no_revision_moves_nothing_and_any_revision_gives_valid_selectors(before, after, data):
    old, new = text(*before), text(*after)
    start = data.draw(st.sampled_from([at for at, character in enumerate(old.content) if not character.isspace()]))
    selector = select(old, start, data.draw(st.integers(start + 1, len(old.content))))
    assert reanchor(old, old, [selector]) == [selector]
    [placed] = reanchor(old, new, [selector])
    assert placed is None or new.content[placed.start : placed.end] == placed.quote


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), min_size=1, max_size=20))
def test_insertions_and_deletions_leave_other_highlights_in_place(edits):
    originals = [f"Fact a{number} links b{number} c{number} and d{number}." for number in range(len(edits))]
    before = after = ""
    for sentence, (ends_paragraph, deleted, inserted) in zip(originals, edits, strict=True):
        ending = "\n\n" if ends_paragraph else " "
        before += sentence + ending
        after += f"{WIND} " * inserted + sentence * (not deleted) + ending
    old = text(before)
    placed = reanchor(old, text(after), [highlight(old, sentence) for sentence in originals])
    expected = [None if deleted else sentence for sentence, (_, deleted, _) in zip(originals, edits, strict=True)]
    assert [selector and selector.quote for selector in placed] == expected

from dataclasses import replace

from highlights.anchoring.revision import reanchor
from highlights.anchoring.segmenting import segment
from highlights.anchoring.selectors import select
from highlights.anchoring.text import equation_character
from peerlight.formats.markup import render_markdown


def test_a_highlighted_equation_that_the_release_spelt_otherwise_keeps_its_place():
    _, new = segment(render_markdown(r"So $\frac{a}{bc}$ is small."))
    assert len(new.content) == len("So x is small.")
    old = replace(new, content=f"So {equation_character('a/bc')} is small.", spellings=((3, "a/bc"),))
    assert reanchor(old, new, [select(old, 3, 4)]) == [select(new, 3, 4)]
    _, other = segment(render_markdown(r"So $\frac{x}{y}$ is small."))
    assert reanchor(old, other, [select(old, 3, 4)]) == [None]

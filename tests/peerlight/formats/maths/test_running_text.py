import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.markup import markdown_as_text, render_markdown, render_plain
from peerlight.formats.maths.running_text import MATHS


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Un café coûte 5$, puis 8$. Quelle est la hausse?",
            "5 $, puis 8 $",
            "5\u00a0$, puis 8\u202f$",
            "5 $, puis 8$",
        ),
        *("3$/kg ou 4$/kg", "de 5$-8$", "5$+3$=8$", "(5$) et (8$)", "2 k$, puis 3 M$", "5 $US ou 7$", "1,50$; 2,25$"),
        *("$5 and $10", "$5-$10", "$.50-$.75", "US$5 or CA$7", "$5 (in US$)", r"\$5 and \$x\$", "$$ or $$$"),
    ],
)
def test_prices_are_not_maths(text):
    assert [match[0] for match in MATHS.finditer(text) if match.lastgroup == "inline"] == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"2$\pi$ and 10$^3$ and H$_2$O", [r"\pi", "^3", "_2"]),
        ("In 2020 $-5$ and 3 $x+1$", ["-5", "x+1"]),
        ("It costs $5 ($n$ of them)", ["n"]),
        ("5$, puis $x$, soit 8$.", ["x"]),
        (r"$\$5$ or $$\$6$$", [r"\$5", r"\$6"]),
        (r"$y \text{ if $x$}$", [r"y \text{ if $x$}"]),
        ("$a$$b$", ["a", "b"]),
        (r"\[a \\[2pt] b\]", [r"a \\[2pt] b"]),
        (r"So \begin{gather*}a\end{gather*}.", [r"\begin{gather*}a\end{gather*}"]),
    ],
)
def test_maths_beside_numbers_and_dollars(text, found):
    assert [match[match.lastgroup] for match in MATHS.finditer(text)] == found


AMOUNTS = st.builds(str.format, st.sampled_from(["{}$", "{} $", "{}\u00a0$", "{},50$"]), st.integers(0, 999))
JOINS = st.sampled_from([", puis ", " et ", ". Puis ", "/h ou ", " ; ", ") ou (", "? "])


@given(st.lists(st.tuples(AMOUNTS, JOINS).map("".join), max_size=5).map("".join))
def test_french_prices_are_shown_as_typed(text):
    assert render_plain(text) == text


@pytest.mark.parametrize("text", ["$$\na\n+ b\n=\nc\n$$", "\\[a\n\n+ b = c\\]", "> $$a\n> + b = c$$"])
def test_markdown_leaves_a_formulas_lines_alone(text):
    assert markdown_as_text(text) == "a + b = c"


def test_code_is_not_maths():
    assert "<math" not in render_markdown("`$x$`\n\n    $$a\n    + b$$\n\n```\n\\begin{align}a\\end{align}\n```")

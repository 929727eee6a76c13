import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.markup import markdown_as_text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$\frac{5}{8}$, $3^{12}$ or $\sqrt{7}$?", "5/8, 3^12 or √7?"),
        (r"$2\frac{1}{2}$", "2 1/2"),
        (r"$\frac{a}{bc}$", "a/(bc)"),
        (r"$\frac{\Delta x}{\Delta t}$", "Δx/Δt"),
        (r"$\sqrt{2}x$ $\sqrt{2x}$", "√2 x √(2x)"),
        (r"$x^{2n}$ $x^2n$", "x^(2n) x^2 n"),
        (r"$1\div\frac{2}{3}$", "1÷(2/3)"),
        (r"$\sin\frac{x}{2}$", "sin (x/2)"),
        (r"$\binom{5}{2}$", "(5; 2)"),
        (r"$30^\circ$", "30°"),
        (
            "10<sup>3</sup>, 10<sup>-3</sup>, e<sup>x+1</sup>, CO<sub>2</sub>, 2<sup>nd</sup>",
            "10³, 10⁻³, e^(x+1), CO₂, 2nd",
        ),
        ("<math><mfrac><mn>5</mn><mn>8</mn></mfrac></math>", "5/8"),
        ("<table><tr><td>5</td><td>8<br>9</td></tr></table>", "5 8 9"),
    ],
)
def test_maths_as_text(markdown, text):
    assert markdown_as_text(markdown) == text


LETTERS = {"x": 1.7, "y": 0.6}
LEAVES = st.sampled_from([("2", 2.0), ("13", 13.0), ("0.5", 0.5), *LETTERS.items()])
# Each is TeX with no bare sum, and its value, which is positive.
FORMS = [
    (r"\frac{{{}}}{{{}}}", lambda a, b: a / b),
    (r"\frac{{{}+1}}{{2+{}}}", lambda a, b: (a + 1) / (2 + b)),
    (r"\frac{{{}}}{{y\cdot {}}}", lambda a, b: a / (0.6 * b)),
    (r"\frac{{1}}{{{}}}\left({}\right)", lambda a, b: b / a),
    (r"\sqrt{{{}}}{{{}}}", lambda a, b: math.sqrt(a) * b),
    (r"\sqrt[3]{{{}+{}}}", lambda a, b: (a + b) ** (1 / 3)),
    (r"{{{}}}^{{2}}{{{}}}", lambda a, b: a**2 * b),
    (r"{{{}}}x^{{-\frac{{1}}{{1+{}}}}}", lambda a, b: a * 1.7 ** (-1 / (1 + b))),
    (r"({}+{})y", lambda a, b: (a + b) * 0.6),
    (r"{}\div\frac{{2}}{{{}}}", lambda a, b: a / (2 / b)),
]


def combined(form, first, second):
    # A power of a product needs brackets in TeX too.
    base = f"({first[0]})" if "}}^" in form[0][:8] and not re.fullmatch(r"[\w.]+", first[0]) else first[0]
    return form[0].format(base, second[0]), form[1](first[1], second[1])


EXPRESSIONS = st.recursive(
    LEAVES, lambda inner: st.builds(combined, st.sampled_from(FORMS), inner, inner), max_leaves=6
)


def value_of(line):
    """Read as a calculator would, with things that stand side by side multiplied from left to right."""
    tokens = re.findall(r"[\d.]+|\S", line)[::-1]

    def atom():
        token = tokens.pop()
        if token == "(":
            inside = total()
            assert tokens.pop() == ")"
            return inside
        if token in "√−":
            return math.sqrt(atom()) if token == "√" else -power()
        return LETTERS.get(token) or float(token)

    def power():
        base = atom()
        return base ** power() if tokens[-1:] == ["^"] and tokens.pop() else base

    def total():
        value = power()
        while tokens and tokens[-1] not in "+)":
            sign = tokens.pop() if tokens[-1] in "/÷⋅" else "⋅"
            value = value * power() if sign == "⋅" else value / power()
        return value + total() if tokens[-1:] == ["+"] and tokens.pop() else value

    result = total()
    assert not tokens
    return result


@given(EXPRESSIONS)
def test_a_formula_keeps_its_value(expression):
    tex, value = expression
    assert value_of(markdown_as_text(rf"\({tex}\)")) == pytest.approx(value)

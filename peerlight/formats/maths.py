"""LaTeX to MathML, and the one rule for where maths starts and ends in running text."""

import html
import re

from math_core import LatexError, LatexToMathML

# A lone dollar opens maths only before a non-space and closes it only after one, with no digit next. That keeps
# "$5 and $10" as prices. The bounded repeats keep a text full of unclosed openers linear.
MATHS = re.compile(
    r"\$\$(?P<display>[^$]{1,2000}?)\$\$"
    r"|\\\[(?P<display_brackets>(?:(?!\\\[).){1,2000}?)\\\]"
    r"|\\\((?P<inline_brackets>(?:(?!\\\().){1,2000}?)\\\)"
    r"|(?<!\\)\$(?P<inline>[^\s$](?:[^$]{0,2000}[^\s$\\])?)\$(?!\d)",
    re.DOTALL,
)
MAX_GROUPS = 200

_CHEMISTRY = re.compile(r"\\ce\{((?:[^{}]|\{[^{}]*\})*)\}")
_converter = LatexToMathML(fancy_error=False)


def render_match(match: re.Match[str]) -> str:
    """MathML for a match of MATHS. What is not valid LaTeX is shown as typed."""
    kind = match.lastgroup or ""
    latex = _CHEMISTRY.sub(_formula, match[kind])
    if latex.count("{") <= MAX_GROUPS:
        try:
            return _converter.convert_with_local_state(latex, displaystyle=kind.startswith("display"))
        except LatexError:
            pass
    return f"<code>{html.escape(match[0])}</code>"


def _formula(match: re.Match[str]) -> str:
    """The everyday part of mhchem, which the converter lacks: subscripts, charges and arrows."""
    formula = re.sub(r"(?<=[A-Za-z)\]])(\d+)", r"_{\1}", match[1])
    formula = re.sub(
        r"\^(\d*[+-])|(?<=[A-Za-z}])([+-])(?=\s|$)", lambda charge: f"^{{{charge[1] or charge[2]}}}", formula
    )
    return r"\mathrm{" + formula.replace("<=>", r"\rightleftharpoons ").replace("->", r"\rightarrow ") + "}"

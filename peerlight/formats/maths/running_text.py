"""The one rule for where maths starts and ends in running text, and the formulas of one text."""

import html
import re
import time

from peerlight.formats.maths.engine import RunawayError, TexError
from peerlight.formats.maths.tex import MAX_MACROS_LENGTH, render_tex

_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|cases|array|[pbvBV]?matrix"
# A dollar sign that follows an amount: "5 $, puis 8 $", "5$/kg ou 8$/kg", "3$+5$", "5 $US ou 7$".
_AFTER_AMOUNT = r"""
    \$[,.;:?!)]\s
    | (?:(?<=\d)\$[-–+=*×] | (?:(?<=\d)|(?<=\d\s))\$(?:[,.;:?!)/…»"]|(?:US|CA)[DN]?\b)) [^$\\]{0,2000}+ (?<=\d)\$
"""
# A lone dollar opens maths only before a non-space and closes it only after one, with no amount next. That keeps
# "$5 and $10" as prices. The bounded repeats keep a text full of unclosed openers linear.
MATHS = re.compile(
    r"(?<!\\)\$\$(?P<display>(?!\$)(?:\\.|[^$\\]|\$(?!\$)){1,2000}+)\$\$"
    r"|\\\[(?P<display_brackets>(?:\\[^\[\]]|[^\\]){1,2000}+)\\\]"
    r"|\\\((?P<inline_brackets>(?:\\[^()]|[^\\]){1,2000}+)\\\)"
    rf"|(?<!\\)(?P<display_environment>\\begin\{{(?P<environment>(?:{_ENVIRONMENTS})\*?)\}}"
    r"(?:(?!\\begin\{(?P=environment)\}).){1,2000}?\\end\{(?P=environment)\})"
    rf"|(?=\$)(?<!\\)(?!(?x:{_AFTER_AMOUNT}))\$"
    r"(?P<inline>(?!\s)(?:\\(?:text|mbox)\{[^{}$]{0,99}\$[^{}$]{1,99}\$[^{}$]{0,99}\}|\\.|[^$\\]){1,2000}+)"
    r"(?<![^\\]\s)(?<!\s\()(?<![\s(]US)\$(?!\.?\d)",
    re.DOTALL,
)
_DEFINES = re.compile(r"\\(?:def|let|definecolor|(?:re)?new[a-z]+|providecommand|Declare[A-Za-z]+)(?![A-Za-z])")
# A remembered formula takes no time, so a short text could otherwise repeat a huge one without end.
CHARACTERS_PER_SECOND = 200_000


class Page:
    """The formulas of one text, in order. What one defines holds for the later ones, and for no other text.

    Once they have used up `seconds` of processor time, the rest are not drawn.
    """

    def __init__(self, macros: str = "", seconds: float = 120) -> None:
        self._macros = macros
        self._seconds_left = seconds
        self._characters_left = int(seconds * CHARACTERS_PER_SECOND)

    def render(self, match: re.Match[str]) -> str:
        """MathML for a match of MATHS. What cannot be drawn is shown as typed."""
        kind = match.lastgroup or ""
        try:
            return self.render_tex(match[kind], display=kind.startswith("display"))
        except TexError:
            return f"<code>{html.escape(match[0])}</code>"

    def render_tex(self, tex: str, display: bool = False) -> str:
        if self._seconds_left <= 0 or self._characters_left <= 0:
            raise RunawayError("The text's earlier formulas took too long")
        start = time.process_time()
        try:
            mathml = render_tex(tex, display=display, macros=self._macros)
        finally:
            self._seconds_left -= time.process_time() - start
        self._characters_left -= len(mathml)
        if _DEFINES.search(tex) and len(self._macros) + len(tex) < MAX_MACROS_LENGTH:
            self._macros += f"\0{tex}"
        return mathml

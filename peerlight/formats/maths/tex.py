"""One formula, from TeX to MathML Core."""

import re
from functools import lru_cache

from lxml import etree, html

from peerlight.formats.maths import engine
from peerlight.formats.maths.core import rewrite_as_core
from peerlight.formats.maths.engine import RunawayError, TexError
from peerlight.formats.maths.typesetting import typeset

MAX_LENGTH = 10_000
MAX_MACROS_LENGTH = 100_000
MAX_ELEMENTS = 5000
MAX_NESTING = 60

# To TeX, % hides the rest of its line. It does so here only where another line follows and no number comes before.
_PERCENT = re.compile(r"\\.|(?P<sign>(?<=\d)%|(?<=\d )%|%(?![^\n]*+\n))", re.DOTALL)
_LAYOUT = re.compile(r"\n *")
_TOO_DEEP = etree.XPath("*/" * MAX_NESTING + "*")


def render_tex(tex: str, *, display: bool = False, macros: str = "") -> str:
    """A <math> element, or nothing if the TeX only defines. `macros` is TeX that is read first and then forgotten."""
    if len(tex) > MAX_LENGTH or len(macros) > MAX_MACROS_LENGTH:
        raise TexError("Too long")
    return _render(tex.replace("\0", ""), display, macros)


@lru_cache(maxsize=1024)
def _render(tex: str, display: bool, macros: str) -> str:
    mathml = engine.parse(_PERCENT.sub(lambda match: r"\%" if match["sign"] else match[0], tex), display, macros)
    if mathml.count("</") > MAX_ELEMENTS:
        raise RunawayError("Too large")
    try:
        math = etree.fromstring(_LAYOUT.sub("", mathml).replace(" xmlns=", " data-xmlns=", 1))
    except etree.XMLSyntaxError as error:
        raise TexError(error.msg) from None
    if _TOO_DEEP(math):
        raise TexError("Nested too deeply")
    if not math.xpath(".//*[text() or self::mspace or self::menclose]"):
        return ""
    typeset(math)
    rewrite_as_core(math)
    return str(html.tostring(math, encoding="unicode"))

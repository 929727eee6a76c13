"""Maths on one line, as people type it, with its value kept: v_0 = (x − x_0)/t."""

import re
import unicodedata
from functools import lru_cache

from lxml import etree

from peerlight.formats.maths.core import Element

STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ff\u210e]")
INVISIBLE = re.compile("[\u200b\u2061-\u2064\ufe00]")
SPACED_OPERATORS = frozenset("=≈≠<>≤≥≡∝→⟶⇒⇌↔⟷+×±")
ACCENTS = dict.fromkeys("¯‾-–−_\u0304\u0305", "\u0304") | dict.fromkeys("→\u20d7", "\u20d7")
ACCENTS |= (
    dict.fromkeys("^ˆ\u0302", "\u0302") | dict.fromkeys("˙.\u0307", "\u0307") | dict.fromkeys("~˜\u0303", "\u0303")
)
ACCENTS |= dict.fromkeys("¨\u0308", "\u0308")
# Without brackets around anything more, √2gh, b/2a and x^2n would say something else.
_SYMBOL = r"(?:\d+(?:[.,]\d+)?|\.\d+|[^\W\d_][\u0300-\u036f\u20d7]?′*|\W)"
SYMBOL = re.compile(_SYMBOL)
DIVISOR = re.compile(rf"[Δ∂d]?{_SYMBOL}(?:_\w+)?(?:\^{_SYMBOL})?")
PRODUCT = re.compile(r"[\w.′∞°∂^\u0300-\u036f\u20d7]*")
NAME = re.compile(r"[\w.′∞°]*")
CHARGE = re.compile(r"\d*[+−-]")
# Follows a fraction, root or script, and becomes a space before a factor, or ½at² would read as 1/2at^2.
BREAK = "\x1f"
# The same after an index, where f_1(x) needs none.
INDEX_BREAK = "\x1e"
BREAKS = BREAK + INDEX_BREAK
BREAK_OR_MINUS = re.compile(
    rf"[{BREAKS}]+(?=\w)|{BREAK}[{BREAKS}]*(?=[(√])|(?<=[\w){BREAKS}])(−)(?=[\w(√])",
)
SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
WHOLE_NUMBER = re.compile(r"[-+−–]?\d*[-+−–]?")
ORDINAL = re.compile("st|nd|rd|th|er|re|ème|[®™*†‡]")
SET_APART = ("br", "p", "div", "li", "td", "th", "dt", "dd")
SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
TOKENS = ("mi", "mn", "mo", "mtext")


@lru_cache(maxsize=4096)
def linearise(mathml: str) -> str:
    """The one-line form of a sanitised <math> element."""
    return linearise_element(etree.fromstring(mathml.encode(), etree.HTMLParser(encoding="utf-8")))


def linearise_element(math: Element) -> str:
    spaced = BREAK_OR_MINUS.sub(lambda match: " − " if match[1] else " ", _line(math))
    return " ".join(re.sub(f"[{BREAKS}]", "", spaced).split()).replace("; = ", " = ")


def text_with_maths(element: Element) -> str:
    """The words of some HTML on one line. Equations and exponents keep their value, so 10³ is never 103."""
    return " ".join(_words(element).split())


def _words(element: Element) -> str:
    if element.tag == "math":
        return f" {linearise_element(element)} " if element.get("display") == "block" else linearise_element(element)
    if not isinstance(element.tag, str):
        return ""
    inside = (element.text or "") + "".join(_words(child) + (child.tail or "") for child in element)
    if element.tag == "sup" and not ORDINAL.fullmatch(inside.strip()):
        return inside.translate(SUPERSCRIPTS) if WHOLE_NUMBER.fullmatch(inside) else _script("^", inside)
    if element.tag == "sub":
        return inside.translate(SUBSCRIPTS) if inside.isdecimal() else _script("_", inside)
    return f" {inside} " if element.tag in SET_APART else inside


def _line(element: Element) -> str:
    tag = element.tag
    text = STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), element.text or "")
    if tag == "mo" and text.strip() in SPACED_OPERATORS:
        return f" {text} "
    if tag == "mspace":
        return "" if "margin-left:-" in element.get("style", "") else " "
    if tag == "mphantom" or (text == "\u2061" and element.get("rspace")):
        return " "
    if not len(element):
        return INVISIBLE.sub("", text)
    parts = [_line(child) for child in element]
    if tag == "mover" and len(parts) == 2 and parts[1].strip() in ACCENTS:
        return _grouped(parts[0], NAME) + ACCENTS[parts[1].strip()]
    if tag in ("mover", "munder") and parts[-1] in ("⏞", "⏟"):
        return _grouped(parts[0])
    if tag == "msup" and "arrow" in element[0].get("data-notation", ""):  # \cancelto
        return f"({parts[0]} → {parts[-1]})"
    if tag in SCRIPTS:
        scripts = "".join(map(_script, SCRIPTS[tag], parts[1:]))
        return _base(element[0], parts[0], tag) + scripts + (BREAK if "^" in scripts else INDEX_BREAK)
    if tag == "mfrac" and re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
        return "; ".join(part.strip() for part in parts)  # a binomial coefficient, or a stack
    if tag == "mfrac":
        return "/".join([_grouped(parts[0], PRODUCT), *(_grouped(part, DIVISOR) for part in parts[1:])]) + BREAK
    if tag == "msqrt":
        return "√" + _grouped(_row(element, parts)) + BREAK
    if tag == "mroot":
        return f"{_grouped(parts[0])}^(1/{_grouped(''.join(parts[1:]))})"
    if tag == "mmultiscripts":
        return _multiscripts([child.tag for child in element], parts)
    if tag in ("mtable", "mtr"):
        return ("; " if tag == "mtable" else " ").join(filter(None, map(str.strip, parts)))
    if tag == "mrow" and element.get("data-notation") == "top":
        return _grouped(_row(element, parts)) + ACCENTS["¯"]
    return text.strip() + _row(element, parts)


def _row(row: Element, parts: list[str]) -> str:
    line, before = "", ""
    for child, part, after in zip(row, parts, [*parts[1:], ""], strict=True):
        inner = _innermost(child)
        if inner.tag == "mfrac" and "/" in part and (before in ("/", "÷", "\u2061") or after == "!"):
            part = f"({part.strip()})"
        elif inner.tag not in TOKENS and line[-1:].isdigit() and part[:1].isdigit():
            part = f" {part}"  # 2½ is not 21/2
        line += part
        before = before if child.tag == "mspace" else (inner.text or "").strip()
    return line


def _innermost(element: Element) -> Element:
    while element.tag in ("mrow", "mstyle", "mpadded") and len(element) == 1:
        element = element[0]
    return element


def _base(base: Element, line: str, tag: str) -> str:
    inner, line = _innermost(base), line.rstrip()
    if inner.tag in ("mfrac", "msqrt", "mroot") or (inner.tag in ("msup", "msubsup") and tag != "msub" and "^" in line):
        return _grouped(line)
    is_sum = inner.tag == "mrow" and any(child.tag == "mfrac" or child.text in ("+", "−") for child in inner)
    return _grouped(line) if is_sum else line


def _multiscripts(tags: list[str], parts: list[str]) -> str:
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    before, after = ("".join(map(_script, "_^" * len(side), side)) for side in (parts[split + 1 :], parts[1:split]))
    return f"{before} {parts[0]}{after}" if before else parts[0] + after


def _script(sign: str, script: str) -> str:
    script = script.strip()
    if not script.strip("′'″°º∘"):
        return script.replace("∘", "°")
    if CHARGE.fullmatch(charge := script.replace(" ", "")):
        return sign + _grouped(charge)
    return sign + _grouped(script, NAME if sign == "_" else SYMBOL)


def _grouped(part: str, atom: re.Pattern[str] = SYMBOL) -> str:
    part = part.strip()  # of breaks too, which Python takes for white space
    return part if not part or atom.fullmatch(part) or _is_bracketed(part) else f"({part})"


def _is_bracketed(part: str) -> bool:
    """As (a + (b)) is, and (a)(b) is not."""
    depth = 0
    for position, character in enumerate(part, start=1):
        depth += (character == "(") - (character == ")")
        if depth <= 0:
            return position == len(part) and character == ")"
    return False

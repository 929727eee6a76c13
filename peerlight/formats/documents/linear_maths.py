"""An equation on one line, as people type it: v_0 = (x − x_0)/t."""

import re
import unicodedata
from functools import lru_cache

from lxml import etree

from peerlight.formats.documents.trees import Element

ATOM = re.compile(r"[\w.′∞°]*|\([^()]*\)")
# Without brackets, √2gh and b/2a would say something else.
NUMBER = re.compile(r"[\d.]*|\([^()]*\)")
NOT_A_MULTIPLE = re.compile(rf"(?![\d.]+[^\W\d])(?:{ATOM.pattern})")
STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ff\u210e]")
INVISIBLE = re.compile("[\u200b\u2061-\u2064\ufe00]")
SPACED_OPERATORS = frozenset("=≈≠<>≤≥≡∝→⇒⇌↔+×±")
ACCENTS = dict.fromkeys("¯‾-–−_\u0304\u0305", "\u0304") | dict.fromkeys("→\u20d7", "\u20d7")
ACCENTS |= (
    dict.fromkeys("^ˆ\u0302", "\u0302") | dict.fromkeys("˙.\u0307", "\u0307") | dict.fromkeys("~˜\u0303", "\u0303")
)
# Follows a fraction or script, and becomes a space before a letter, or ½at² would read as 1/2at^2 and x₀t as x_0t.
BREAK = "\x1f"
BREAK_OR_MINUS = re.compile(rf"{BREAK}+(?=\w)|(?<=[\w){BREAK}])(−)(?=[\w(])")
SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}


@lru_cache(maxsize=4096)
def linearise(mathml: str) -> str:
    """The one-line form of a sanitised <math> element."""
    root = etree.fromstring(mathml.encode(), etree.HTMLParser(encoding="utf-8"))
    plain = STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), _line(root))
    spaced = BREAK_OR_MINUS.sub(lambda match: " − " if match[1] else " ", INVISIBLE.sub("", plain))
    return " ".join(spaced.replace(BREAK, "").split()).replace("; = ", " = ")


def _line(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    if tag == "mo" and text.strip() in SPACED_OPERATORS:
        return f" {text} "
    if tag in ("mspace", "mphantom"):
        return " "
    if not len(element):
        return text
    parts = [_line(child) for child in element]
    if tag == "mover" and len(parts) == 2 and parts[1].strip() in ACCENTS:
        return _grouped(parts[0]) + ACCENTS[parts[1].strip()]
    if tag in SCRIPTS:
        base = _grouped(parts[0]) if element[0].tag == "mfrac" else parts[0].rstrip()
        return base + "".join(map(_script, SCRIPTS[tag], parts[1:])) + BREAK
    if tag == "mfrac":
        return "/".join([_grouped(parts[0]), *(_grouped(part, NOT_A_MULTIPLE) for part in parts[1:])]) + BREAK
    if tag == "msqrt":
        return "√" + _grouped("".join(parts), NUMBER)
    if tag == "mroot":
        return f"{_grouped(parts[0])}^(1/{''.join(parts[1:]).strip()})"
    if tag == "mmultiscripts":
        return _multiscripts([child.tag for child in element], parts)
    if tag in ("mtable", "mtr"):
        return ("; " if tag == "mtable" else " ").join(filter(None, map(str.strip, parts)))
    return text.strip() + "".join(parts)


def _multiscripts(tags: list[str], parts: list[str]) -> str:
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    before, after = ("".join(map(_script, "_^" * len(side), side)) for side in (parts[split + 1 :], parts[1:split]))
    return f"{before} {parts[0]}{after}" if before else parts[0] + after


def _script(sign: str, script: str) -> str:
    script = script.strip()
    return script if not script.strip("′'″°º") else sign + _grouped(script)


def _grouped(part: str, atom: re.Pattern[str] = ATOM) -> str:
    part = part.strip()
    return part if len(part) == 1 or atom.fullmatch(part) else f"({part})"

"""A question's Markdown as HTML for other systems, as readable text, and as a fingerprint."""

import hashlib
import json
import re
from functools import lru_cache
from html import escape, unescape

from peerlight.formats.banks.model import QuestionDraft
from peerlight.formats.markup import markdown_as_text, new_markdown_parser, sanitise
from peerlight.formats.maths.linear import linearise
from peerlight.formats.maths.running_text import MATHS

_MARKUP = re.compile(r"[\\`*_<>&\[~\0]")
_STARTS_PLAINLY = re.compile(r"(?!\d+[.)](?:\s|$))[\w$\\(¿“\"']")
_TAG = re.compile(r'<(/?\w+)(?:[^<>"]++|"[^"]*+")*+>')
_CODE = re.compile(r"(?<=<pre>).*?(?=</pre>)", re.DOTALL)
_INDENT = re.compile(r"(?:(?<=<p>)|(?<=<br>))&nbsp;(?: ?&nbsp;)+")
_KEPT_SPACE = "\x01"
_SAME_TAGS = {"b": "strong", "i": "em"} | dict.fromkeys(("p", "div", "span", "br", "tbody", "code"), "")
_LINE_ENDS = {"br", "/p", "/div", "/li", "/tr", "/pre", "/dt", "/dd", "/blockquote", *(f"/h{n}" for n in range(1, 7))}
_AS_TEXT = {"/td": " ", "/th": " ", "sup": "^", "sub": "_"} | dict.fromkeys(_LINE_ENDS, "\0")


def _for_mathjax(match: re.Match[str]) -> str:
    """Other systems take a single dollar sign for money."""
    return rf"\({match['inline']}\)" if match["inline"] else match[0]


exporting_parser = new_markdown_parser(lambda match: escape(_for_mathjax(match)))
_as_typed = new_markdown_parser(lambda match: escape(match[0]))


def _is_plain(markdown: str) -> bool:
    """Only words and maths, as most texts are. Parsing those would be most of an import's time."""
    if "\n" in markdown or "\r" in markdown or not _STARTS_PLAINLY.match(markdown):
        return False
    return not _MARKUP.search(MATHS.sub(" ", markdown) if "\\" in markdown or "$" in markdown else markdown)


@lru_cache(maxsize=2048)  # a batch's texts are needed for its fingerprints and again to be saved
def to_html(markdown: str) -> str:
    """Sanitised, with maths left as LaTeX."""
    if not _is_plain(markdown):
        return markdown and sanitise(exporting_parser.render(markdown)).strip()
    return f"<p>{escape(MATHS.sub(_for_mathjax, markdown) if '$' in markdown else markdown, quote=False)}</p>"


def to_text(markdown: str) -> str:
    """Its words, with LaTeX as typed, MathML on one line, and each image as ![description](name)."""
    if _is_plain(markdown):
        return markdown
    html = sanitise(_as_typed.render(markdown))
    html = re.sub(r"<math\b.*?</math>", lambda math: escape(linearise(math[0])), html, flags=re.DOTALL)
    html = _CODE.sub(lambda code: code[0].replace("\n", "\0").replace(" ", _KEPT_SPACE), html)
    html = _INDENT.sub(lambda indent: _KEPT_SPACE * indent[0].count("&"), html)
    lines = unescape(_TAG.sub(_tag_as_text, html)).split("\0")
    return "\n".join(filter(None, (re.sub(r"[ \n]+", " ", line).strip() for line in lines))).replace(_KEPT_SPACE, " ")


def _tag_as_text(tag: re.Match[str]) -> str:
    if tag[1] != "img":
        return _AS_TEXT.get(tag[1], "")
    attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag[0]))
    return f"![{attributes.get('alt', '')}]({attributes.get('src', '')})"


def words_of(markdown: str) -> str:
    """For searching."""
    return " ".join(unescape(_TAG.sub(lambda tag: " " * (tag[1] in _AS_TEXT), to_html(markdown))).split())


def opening_words(markdown: str, length: int) -> str:
    """At least this many characters of its words, if it has them, with formulas as they read."""
    opening = markdown[: length + 10]
    is_enough = len(markdown) <= len(opening) or _is_plain(markdown)
    return (
        " ".join(opening.split())
        if is_enough and _is_plain(opening) and not {"$", "\\"} & set(opening)
        else markdown_as_text(markdown)
    )


def fingerprint(question: QuestionDraft) -> str:
    """Equal where students would see the same question, key and explanation, however these were marked up."""
    content: list[object] = [list(map(as_seen, question.texts)), [choice.is_correct for choice in question.choices]]
    # Two programs may differ in nothing but their indentation.
    coded = [to_text(text) for text in question.texts if re.search("<pre>|```|~~~|&nbsp;|\xa0|    |\t", text)]
    if indented := [line for text in coded for line in re.findall(r"(?m)^ +\S+", text)]:
        content.append(indented)
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def as_seen(markdown: str) -> str:
    """Equal for texts that look the same."""
    return " ".join(_TAG.sub(_tag_as_seen, to_html(markdown)).replace("&nbsp;", " ").split())


def _tag_as_seen(tag: re.Match[str]) -> str:
    if not (name := _SAME_TAGS.get(tag[1].lstrip("/"), tag[1].lstrip("/"))):
        return " "
    target = re.search(r' (?:src="([^".]*)|href="([^"]*))', tag[0])
    return f" <{name} {target[1] or target[2] if target else ''}> "

"""A question's Markdown as HTML for other systems, as readable text, and as a fingerprint."""

import hashlib
import json
import re
from html import escape, unescape

from peerlight.formats.banks.model import QuestionDraft
from peerlight.formats.documents.linear_maths import linearise
from peerlight.formats.markup import new_markdown_parser, render_markdown, sanitise

IMAGE_SOURCE = re.compile(r'(?<=<img )((?:(?:alt|title)="[^"]*" )*src=")([^"]*)')

# Most choices are a few plain words, and parsing them would be most of an import's time.
_PLAIN = re.compile(r"(?!\d+[.)](?: |$))[^\W_](?:[^\W_]|[ ,.;:?!'’()%/=+°−-])*(?<! )")
_TAG = re.compile(r'<(/?\w+)(?:[^>"]|"[^"]*")*>')
_SAME_TAGS = {"b": "strong", "i": "em"} | dict.fromkeys(("p", "div", "span", "br", "tbody", "code"), "")
_LINE_ENDS = {"br", "/p", "/div", "/li", "/tr", "/pre", "/dt", "/dd", "/blockquote", *(f"/h{n}" for n in range(1, 7))}
_AS_TEXT = {"/td": " ", "/th": " ", "sup": "^", "sub": "_"} | dict.fromkeys(_LINE_ENDS, "\0")


def _for_mathjax(match: re.Match[str]) -> str:
    """Other systems take a single dollar sign for money."""
    return escape(rf"\({match['inline']}\)" if match["inline"] else match[0])


_exporting = new_markdown_parser(_for_mathjax)
_as_typed = new_markdown_parser(lambda match: escape(match[0]))


def to_html(markdown: str) -> str:
    """With maths left as LaTeX. Not yet sanitised."""
    return f"<p>{markdown}</p>" if _PLAIN.fullmatch(markdown) else _exporting.render(markdown).strip()


def to_text(markdown: str) -> str:
    """Its words, with LaTeX as typed, MathML on one line, and each image as ![description](name)."""
    if _PLAIN.fullmatch(markdown):
        return markdown
    html = sanitise(_as_typed.render(markdown))
    html = re.sub(r"<math\b.*?</math>", lambda math: escape(linearise(math[0])), html, flags=re.DOTALL)
    lines = unescape(_TAG.sub(_tag_as_text, html)).split("\0")
    return "\n".join(filter(None, (re.sub(r"[ \n]+", " ", line).strip() for line in lines)))


def _tag_as_text(tag: re.Match[str]) -> str:
    if tag[1] != "img":
        return _AS_TEXT.get(tag[1], "")
    attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag[0]))
    return f"![{attributes.get('alt', '')}]({attributes.get('src', '')})"


def words_of(markdown: str) -> str:
    """For searching."""
    return " ".join(unescape(_TAG.sub(lambda tag: " " * (tag[1] in _AS_TEXT), _rendered(markdown))).split())


def fingerprint(question: QuestionDraft) -> str:
    """Equal where students would see the same question, key and explanation, however these were marked up."""
    looks = [" ".join(_TAG.sub(_tag_as_seen, _rendered(text)).split()) for text in question.texts]
    content = [[re.sub(r" ?([<>]) ?", r"\1", look) for look in looks], [each.is_correct for each in question.choices]]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def _rendered(markdown: str) -> str:
    return markdown if not markdown or _PLAIN.fullmatch(markdown) else render_markdown(markdown)


def _tag_as_seen(tag: re.Match[str]) -> str:
    name = _SAME_TAGS.get(tag[1].lstrip("/"), tag[1].lstrip("/"))
    target = re.search(r' (?:src="([^".]*)|href="([^"]*))', tag[0])
    return f"<{name} {target[1] or target[2] if target else ''}>" if name else " "

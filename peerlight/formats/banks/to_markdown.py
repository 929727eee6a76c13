"""Other systems' HTML as Markdown that a teacher can go on editing, with its LaTeX as it was typed."""

import re
from collections.abc import Iterator
from html import escape, unescape

from lxml import etree

from peerlight.formats.banks.code import divide_at_code
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, inner_html, parse_html
from peerlight.formats.markup import sanitise
from peerlight.formats.maths.running_text import MATHS

# Stands for <br> while text is searched for maths, which may run over a line break.
BREAK = "\u2028"
WRAPPERS = {"p", "div", "section", "aside", "figure", "figcaption"}
STRUCTURES = {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "ul", "ol", "li", "dl", "dt", "dd"}
BLOCKS = WRAPPERS | STRUCTURES | {"blockquote", "pre", "hr", *HEADINGS}
EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*"}

_LAYOUT_AS_TEXT = {"p": "\0", "div": "\0", "br": BREAK, "span": ""}
_LAYOUT = re.compile(r"""</?(p|div|br|span)(?: (?:dir|lang|id|class)="[^"<>]*"| style="text-align: ?\w+;?")*+ ?/?>""")
_MARKED_WORDS = re.compile(r"(?<!>)<(b|strong|i|em|u|sub|sup)>([^\W_]++(?:[ '-][^\W_]++)*+)</\1>")
_INDENT = re.compile(r"[ \n]*(\xa0[ \xa0]+)")
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_STARTS_A_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+](?: |$)|-[- ]*$|>|#{1,6}(?: |$)))")
# Other systems draw these even with nothing around them.
_DISPLAYED = ("equation", "align", "gather", "multline")
# Only what could be taken for markup, so that the source stays readable.
_MARKUP = re.compile(r"[\\`*_$]|(?<=\])[(:]|<(?! )|&(?! )|~(?=~|$)")
_ESCAPES = {"(": "&#40;"}  # after a backslash, it would open maths
_SPECIAL = re.compile(r"[\\`*_<>\[\]#&|~$]")


def from_plain(text: str) -> str:
    blocks, rest = [], text.replace("\r\n", "\n").replace("\r", "\n")
    while rest:
        prose, code, rest = divide_at_code(rest)
        blocks += [_paragraph(_text(each.replace("\n", BREAK))) for each in re.split(r"\n\s*\n", prose)]
        blocks.append(code and _as_code(code))
    return "\n\n".join(filter(None, blocks))


def _as_code(text: str) -> str:
    return "<pre>" + escape(text, quote=False).replace("\n", "&#10;") + "</pre>"


def from_paragraphs(html: str) -> str | None:
    """A short cut for HTML that has only paragraphs, line breaks and marked words, as most has. None for any other."""
    text = _LAYOUT.sub(lambda tag: _LAYOUT_AS_TEXT[tag[1]], html)
    paragraphs = []
    for paragraph in filter(None, text.split("\0")):
        parts = _MARKED_WORDS.split(paragraph)
        if any("<" in between for between in parts[::3]):
            return None
        run = [_text(unescape(parts[0]))]
        for tag, words, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            mark = EMPHASIS.get(tag)
            run += [f"{mark}{words}{mark}" if mark else f"<{tag}>{words}</{tag}>", _text(unescape(after))]
        paragraphs.append(_paragraph("".join(run)))
    return "\n\n".join(filter(None, paragraphs))


def from_tree(body: HtmlElement) -> str:
    clean = parse_html(f"<body>{sanitise(inner_html(body))}", "")
    for line_break in list(clean.iter("br")):
        line_break.tag, line_break.text = "span", BREAK
    # Editors wrap whole paragraphs in <b> and the like, which Markdown cannot say.
    for element in clean.iterdescendants():
        if element.tag not in BLOCKS and len(element) and _holds_blocks(element):
            element.tag = "span"
    etree.strip_tags(clean, "span")
    return "\n\n".join(_blocks(clean))


def _holds_blocks(element: HtmlElement) -> bool:
    return any(inner.tag in BLOCKS for inner in element.iterdescendants())


def _blocks(parent: HtmlElement) -> Iterator[str]:
    run = [_text(parent.text)]
    for child in parent:
        if child.tag in BLOCKS:
            yield from filter(None, [_paragraph("".join(run)), *_block(child)])
            run = [_text(child.tail)]
        else:
            run += [_inline(child), _text(child.tail)]
    if last := _paragraph("".join(run)):
        yield last


def _block(element: HtmlElement) -> list[str]:
    if element.tag in WRAPPERS:
        return list(_blocks(element))
    if element.tag in ("ul", "ol") and (items := _simple_list(element)):
        return [items]
    return [_as_html(element)]


def _simple_list(element: HtmlElement) -> str:
    previous = element.getprevious()
    has_loose_text = any(text.strip() for text in element.xpath("text()"))
    if element.attrib or has_loose_text or (previous is not None and previous.tag == element.tag):
        return ""
    if any(item.tag != "li" or item.xpath(".//li|.//table|.//pre") for item in element):
        return ""
    items = [list(_blocks(item)) for item in element]
    if any(len(item) != 1 for item in items):
        return ""
    return "\n".join(f"{f'{n}.' if element.tag == 'ol' else '-'} {item[0]}" for n, item in enumerate(items, start=1))


def _as_html(element: HtmlElement) -> str:
    """On one line, since an empty line ends an HTML block. Maths is set off by empty lines for that very reason."""
    if element.tag == "pre":
        return _as_code(element.text_content().replace(BREAK, "\n"))
    if element.tag == "hr":
        return "<hr>"
    if any(MATHS.search(text) for text in element.xpath("(.|.//*)[not(ancestor-or-self::code)]/text()")):
        if len(element) and all(child.tag in STRUCTURES for child in element) and element.tag not in ("td", "th", "li"):
            inside = "".join(map(_as_html, element))
        else:
            inside = "\n\n" + "\n\n".join(_blocks(element)) + "\n\n"
    else:
        for code in element.iter("pre"):
            for text in code.xpath(".//text()"):
                setattr(text.getparent(), "tail" if text.is_tail else "text", text.replace("\n", BREAK))
        inside = _SPACES.sub(" ", inner_html(element)).strip().replace(BREAK, "<br>")
    return f"{_opening(element)}{inside}</{element.tag}>"


def _opening(element: HtmlElement) -> str:
    kept = "".join(f' {name}="{escape(" ".join(value.split()))}"' for name, value in element.items() if name != "rel")
    return f"<{element.tag}{kept}>"


def _inline(element: HtmlElement, is_literal: bool = False) -> str:
    if element.tag == "img":
        alt = " ".join(element.get("alt", "").split())
        return _opening(element) if _SPECIAL.search(alt) else f"![{alt}]({element.get('src', '')})"
    if element.tag == "code" and not len(element) and re.fullmatch(r"[^`\s]+(?: [^`\s]+)*", element.text or ""):
        return f"`{element.text}`" if _stands_apart(element) else f"<code>{_literal(element.text)}</code>"
    is_literal = is_literal or element.tag in ("code", "math")
    convert = _literal if is_literal else _text
    inside = convert(element.text) + "".join(_inline(child, is_literal) + convert(child.tail) for child in element)
    if not is_literal and not _trimmed(inside):
        return inside
    if (mark := EMPHASIS.get(element.tag)) and _can_be_marked(element, inside):
        return f"{mark}{inside}{mark}"
    return f"{_opening(element)}{inside}</{element.tag}>"


def _can_be_marked(element: HtmlElement, inside: str) -> bool:
    is_last_of_word = element.tail[0] == " " if element.tail else element.getnext() is None
    ends_well = inside[-1:].isalnum() or (inside.endswith((".", ":", "?", "!")) and is_last_of_word)
    return not len(element) and inside[:1].isalnum() and ends_well and _stands_apart(element)


def _stands_apart(element: HtmlElement) -> bool:
    """Markdown's marks would run into those of a neighbour that touches."""
    previous = element.getprevious()
    return previous is None or bool(previous.tail)


def _trimmed(markdown: str) -> str:
    return markdown.replace("<br>", BREAK).strip().replace(BREAK, "<br>")


def _paragraph(markdown: str) -> str:
    trimmed = _trimmed(_SPACES.sub(" ", markdown)).replace(" <br>", "<br>").replace("<br> ", "<br>")
    if trimmed and (indent := _INDENT.match(markdown)):  # how a web editor indents a line of code
        return "&nbsp;" * len(indent[1]) + trimmed
    start = _STARTS_A_BLOCK.match(trimmed)
    return f"{start[0]}\\{trimmed[start.end() :]}" if start else trimmed


def _text(text: str | None) -> str:
    if not text or not _SPECIAL.search(text):
        return (text or "").replace(BREAK, "<br>")
    parts, position = [], 0
    for match in MATHS.finditer(text):
        # "$a=$b" is code, not maths.
        if not (
            match["inline"] and text[match.end() : match.end() + 1].isalpha() and not match["inline"][-1].isalnum()
        ):
            latex = re.sub(r"\s+", " ", match[0])
            is_bare = (match["environment"] or "").rstrip("*") in _DISPLAYED
            parts += [_literal(text[position : match.start()]), rf"\[{latex}\]" if is_bare else latex]
            position = match.end()
    return "".join([*parts, _literal(text[position:])])


def _literal(text: str | None) -> str:
    escaped = _MARKUP.sub(lambda mark: _ESCAPES.get(mark[0], f"\\{mark[0]}"), text or "")
    return escaped.replace("\\<br>", "&lt;br>").replace(BREAK, "<br>")  # a typed one must not pass for a line break

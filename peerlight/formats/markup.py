"""Users' text to safe HTML: Markdown for teachers, plain text for students, maths for both."""

import html
import re
from collections.abc import Callable
from functools import lru_cache

import lxml.html
import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from peerlight.formats.maths.linear import text_with_maths
from peerlight.formats.maths.running_text import MATHS, Page

HTML_TAGS = {
    *("a", "abbr", "aside", "b", "blockquote", "br", "caption", "cite", "code", "dd", "del", "div", "dl", "dt", "em"),
    *("figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "li", "ol", "p", "pre", "q", "s"),
    *("section", "small", "span", "strong", "sub", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
    *("u", "ul"),
}
MATHML_TAGS = {
    *("math", "menclose", "merror", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom"),
    *("mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd"),
    *("mtext", "mtr", "munder", "munderover", "none", "semantics"),
}
MATHML_ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "columnspan", "depth", "display", "displaystyle", "fence", "form"),
    *("height", "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rowspan"),
    *("rspace", "scriptlevel", "separator", "stretchy", "style", "symmetric", "width"),
    *("data-long", "data-notation", "mathbackground", "mathcolor", "mathsize", "voffset"),
}
ATTRIBUTES = {
    "*": {"dir", "lang"},
    "a": {"href", "title"},
    "abbr": {"title"},
    "img": {"src", "alt", "title"},
    "li": {"value"},
    "ol": {"start", "type", "reversed", "data-task"},
    # A reading marks its exercises and objectives with this.
    **{tag: {"data-task"} for tag in ("aside", "div", "section")},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
} | dict.fromkeys(MATHML_TAGS, MATHML_ATTRIBUTES)
MATHML_STYLES = {
    *("color", "justify-items", "margin-left", "math-depth", "math-style", "padding-left", "padding-right"),
    "text-align",
}
# Processor time for all the formulas of one text. An ordinary formula takes about a thousandth of a second.
STUDENTS_SECONDS, TEACHERS_SECONDS = 1, 10
_STARTS_A_BLOCK = re.compile(r"\n *(?:[-+*=>#\n]|\d+[.)])")

# Only a bare file name can be an image's source, so a page never loads anything from another host.
IMAGE_NAME = re.compile(r"[\w-][\w.-]*", re.ASCII)


def _keep_attribute(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not IMAGE_NAME.fullmatch(value) else value


_cleaner = nh3.Cleaner(
    tags=HTML_TAGS | MATHML_TAGS,
    clean_content_tags={"script", "style", "annotation", "annotation-xml", "title"},
    attributes=ATTRIBUTES,
    attribute_filter=_keep_attribute,
    filter_style_properties=MATHML_STYLES,
    url_schemes={"http", "https", "mailto"},
)
# The cleaner escapes quotes inside attributes and "<" in text, so this matches real image tags only.
_IMAGE_SOURCE = re.compile(r'(<img(?: (?:alt|title|dir|lang)="[^"]*")* src=")')


def sanitise(markup: str) -> str:
    return _cleaner.clean(markup)


def stored_images(text: str) -> list[str]:
    """The names that some Markdown or HTML uses. Each is a hash of its content, so none turns up by chance."""
    return list(dict.fromkeys(re.findall(r"\b[0-9a-f]{24}\.(?:png|jpg|gif|webp)\b", text)))


def locate_images(sanitised: str, base_url: str) -> str:
    """Point the bare image names in sanitised HTML at the address that serves them."""
    return _IMAGE_SOURCE.sub(lambda match: match[1] + html.escape(base_url), sanitised)


def _display_maths_rule(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Keeps a formula in one paragraph, though one of its lines is empty, or starts with "+" or "="."""
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or not state.src.startswith(("$$", "\\[", "\\begin"), start):
        return False
    match = MATHS.match(state.src, start, state.eMarks[end - 1])
    if not match or not _STARTS_A_BLOCK.search(match[0]) or match[0][2:].startswith("\n\n"):
        return False
    if not silent:
        state.line = first + match[0].count("\n") + 1
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = state.getLines(first, state.line, state.blkIndent, False).strip(), []
        state.push("paragraph_close", "p", -1)
    return True


def new_markdown_parser(render_maths: Callable[[re.Match[str]], str] | None = None) -> MarkdownIt:
    """By default it draws maths, each text as a `Page` of its own."""

    def maths_rule(state: StateInline, silent: bool) -> bool:
        if not (match := MATHS.match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            render = render_maths or state.env.setdefault("maths", Page()).render
            state.push("html_inline", "", 0).content = render(match)
        state.pos = match.end()
        return True

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "maths", maths_rule)
    parser.block.ruler.before("table", "display_maths", _display_maths_rule)
    return parser


markdown_parser = new_markdown_parser()


@lru_cache(maxsize=1024)
def render_markdown(text: str) -> str:
    return sanitise(markdown_parser.render(text, {"maths": Page(seconds=TEACHERS_SECONDS)}))


@lru_cache(maxsize=4096)
def render_plain(text: str) -> str:
    """Text exactly as typed, but for its maths. Markdown would eat the stars in F=m*a*2."""
    parts, position, page = [], 0, Page(seconds=STUDENTS_SECONDS)
    for match in MATHS.finditer(text):
        parts += [html.escape(text[position : match.start()]), sanitise(page.render(match))]
        position = match.end()
    return "".join([*parts, html.escape(text[position:])]).replace("\n", "<br>")


def escape_markdown(text: str) -> str:
    """Plain text as Markdown that shows it unchanged, with its maths."""
    return re.sub(
        rf"{MATHS.pattern}|(?P<mark>[\\`*_<>\[\]#&|~])",
        lambda m: f"\\{m[0]}" if m["mark"] else m[0],
        text,
        flags=re.DOTALL,
    )


def markdown_as_text(text: str) -> str:
    """The words of a teacher's text on one line, for titles and language models."""
    return text_with_maths(lxml.html.fromstring(f"<div>{render_markdown(text)}</div>"))

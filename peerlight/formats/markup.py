"""Users' text to safe HTML: Markdown for teachers, plain text for students, maths for both."""

import html
import re
from collections.abc import Callable
from functools import lru_cache

import lxml.html
import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from peerlight.formats.maths import MATHS, render_match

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
MATHML_STYLES = {"color", "text-align", "justify-items", "padding-left", "padding-right", "math-depth", "math-style"}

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


def new_markdown_parser(render_maths: Callable[[re.Match[str]], str]) -> MarkdownIt:
    def maths_rule(state: StateInline, silent: bool) -> bool:
        if not (match := MATHS.match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            state.push("html_inline", "", 0).content = render_maths(match)
        state.pos = match.end()
        return True

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "maths", maths_rule)
    return parser


markdown_parser = new_markdown_parser(render_match)


@lru_cache(maxsize=1024)
def render_markdown(text: str) -> str:
    return sanitise(markdown_parser.render(text))


@lru_cache(maxsize=4096)
def render_plain(text: str) -> str:
    """Text exactly as typed, but for its maths. Markdown would eat the stars in F=m*a*2."""
    parts, position = [], 0
    for match in MATHS.finditer(text):
        parts += [html.escape(text[position : match.start()]), sanitise(render_match(match))]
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
    return " ".join(lxml.html.fromstring(f"<div>{render_markdown(text)}</div>").text_content().split())

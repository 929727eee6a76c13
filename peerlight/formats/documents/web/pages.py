"""Web pages, Markdown and plain text."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from peerlight.formats.documents import limits
from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.exercises.answers import ANSWER, is_key_heading
from peerlight.formats.documents.hyphens import mend_broken_words
from peerlight.formats.documents.symbol_fonts import as_unicode
from peerlight.formats.documents.tidying import remove_invisible
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, HtmlElement, parse_html, text_of
from peerlight.formats.documents.web.styles import computed_styles, hidden_elements, spell_out
from peerlight.formats.documents.web.tex import Numbering, draw_maths
from peerlight.formats.markup import new_markdown_parser
from peerlight.formats.maths.running_text import MATHS, Page
from peerlight.formats.text import decode
from peerlight.formats.wording import gettext

HTML_START = re.compile(
    r"\s*<(?:!doctype html|\?xml|!--|(?:html|head|body|meta|title|div|p|h[1-6]|article|section|main)\b)", re.I
)
MARKDOWN_SIGNS = re.compile(
    r"^(?:#{1,6} \S|```|\[\^\w+\]: |={3,}\s*$|\|?[ :]*-{3,}[ :]*\|)"
    r"|(?<![\w)])\*\*\w[^*\n]{0,200}\w\*\*(?!\w)|\]\([^\s()]{3,500}\)",
    re.MULTILINE,
)
FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ -] .*\n)+)---\n")
FRONT_MATTER_FIELD = re.compile(r"^(\w+): *[\"']?(.*?)[\"']?$", re.MULTILINE)
LIST_OR_ANSWER_LINE = re.compile(r"(?:[-*•]|\*?\(?\w[.)]|\d+[.)])\s|(?:Explanation|Explication|Solution|Key)\s?:")
LINE_OPENING = re.compile(r"^[ \xa0]*(?:(?:#{1,6}|[-*+>]|\w{1,3}[.)])[ \xa0]+)?", re.MULTILINE)
CODE = re.compile(r"(^(?:```|~~~)(?s:.*?)(?:^(?:```|~~~)|\Z)|`[^`\n]+`)", re.MULTILINE)
BEFORE_LETTERED_LINE = re.compile(r"(?<=[^\s\\])[ \t]*(?=\n[ \t]*\(?(?:[a-jA-J]|[ivx]{1,4})[.)] )")
WORDED_COMMENT = re.compile(r"<!--(?!\[)[^<>]{0,200}?[^\W\d]{2}:? +\w")
SHORTCODES = {
    r"\[hidden-answer\b[^\]]{0,80}\]": '<div class="hidden-answer">',
    r"\[/hidden-answer\]": "</div>",
    r"\[reveal-answer\b[^\]]{0,80}\][^\[]{0,200}\[/reveal-answer\]": "",
}
# What KaTeX, MathJax and Wikipedia draw or hide beside a formula.
FORMULA_COPY = re.compile(r"katex|mathjax|mjx|mwe-math", re.IGNORECASE)
WIDEST_WRAPPED_LINE = 130
LICENCE_METADATA = "//meta[@name='dcterms.license' or @name='dcterms.rights' or @name='DC.rights' or @name='dc.rights' \
or @name='license' or @name='copyright']/@content | //link[@rel='license']/@href"


def parse_text(text: str, name: str, assembly: Assembly, referrer: str = "") -> tuple[HtmlElement, str]:
    """The body of a text in any of the three forms, and the title in its metadata, if any.

    `referrer` is its name in the bundle, where it has one.
    """
    text = CONTROL_CHARACTERS.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    suffix = name.lower().rpartition(".")[2]
    is_markdown = suffix in ("md", "markdown")
    if not is_markdown and (HTML_START.match(text) or (suffix in ("html", "htm", "xhtml") and "<" in text)):
        return parse_web_page(text, name, assembly, referrer)
    # Copying from a web page or an email leaves no-break spaces, which Markdown does not take for indents.
    text = LINE_OPENING.sub(lambda opening: opening[0].replace("\xa0", " "), text)
    if is_markdown or MARKDOWN_SIGNS.search(text):
        return _parse_markdown(text, name, assembly)
    text = mend_broken_words(Numbering(text, "").resolve(as_unicode(text, "")))
    page = Page()
    markup = "".join(_plain_block(paragraph, page) for paragraph in _paragraphs(text))
    return parse_html(markup.replace("</ul><ul>", ""), name), ""


def parse_web_page(markup: str, name: str, assembly: Assembly, referrer: str = "") -> tuple[HtmlElement, str]:
    for shortcode, tag in SHORTCODES.items():
        markup = re.sub(shortcode, tag, markup)
    body = parse_html(markup, name)
    title = text_of(body.getparent().find("head/title"))
    assembly.licence = assembly.licence or next(iter(body.xpath(LICENCE_METADATA)), "")
    draw_maths(body, title or text_of(body.find(".//h1")))
    _reduce_to_visible(body, markup, name, assembly, referrer)
    for notice in body.xpath(".//footer | .//a[@rel='license']/.."):
        assembly.consider_notice(text_of(notice))
    if len(main := body.xpath(".//main | .//*[@role='main']")) == 1:
        if text_of(main[0]) != text_of(body):
            assembly.note(
                name, gettext("What surrounds the page's main content, such as its banner and footer, was left out.")
            )
        main[0].tail = body.text = None
        body[:] = main
    return body, title


def _reduce_to_visible(body: HtmlElement, source: str, name: str, assembly: Assembly, referrer: str) -> None:
    sheets = list(_style_sheets(body, assembly, referrer))
    styles = computed_styles(body, filter(None, sheets), name)
    marked = body.xpath(".//*[@hidden or @aria-hidden='true'] | .//template | .//noscript | .//dialog[not(@open)]")
    for element in [*hidden_elements(body, styles, has_every_sheet=None not in sheets), *marked]:
        is_formula = bool(FORMULA_COPY.search(f"{element.tag} {element.get('class', '')}"))
        is_footnote = "note" in element.get("epub:type", "") + element.get("role", "") and element.get("id")
        if (
            is_footnote
            or (is_formula and element.find(".//math") is not None)
            or element.xpath("ancestor-or-self::math")
        ):
            # A reader's program shows these itself.
            element.attrib.pop("hidden", None)
            continue
        element.set("hidden", "")
        if not is_formula and _has_content(element) and not element.xpath("ancestor::*[@hidden or self::nav]"):
            assembly.note(name, gettext("Hidden text was left out: “%(opening)s”") % {"opening": text_of(element)[:50]})
    if WORDED_COMMENT.search(source):
        assembly.note(name, gettext("The comments in its source were left out."))
    spell_out(body, styles)
    remove_invisible(body)


def _has_content(element: HtmlElement) -> bool:
    return element.tag not in ("script", "style") and bool(re.search(r"\w", element.text_content()))


def _style_sheets(body: HtmlElement, assembly: Assembly, referrer: str) -> Iterator[str | None]:
    """None for one that is not among the files."""
    for sheet in body.xpath("//style | //link[contains(@rel, 'stylesheet')]"):
        if sheet.get("media", "").strip() == "print":
            continue
        if sheet.tag == "style":
            yield sheet.text or ""
        elif assembly.bundle and (name := assembly.bundle.resolve(sheet.get("href", ""), referrer)):
            yield decode(assembly.bundle.read(name)[: limits.MARKUP_BYTES])
        else:
            yield None


@cache
def _markdown_parser() -> MarkdownIt:
    parser = new_markdown_parser().use(footnote_plugin, inline=False)
    parser.add_render_rule("footnote_block_open", lambda *_: '<section class="footnotes"><ol>')
    parser.add_render_rule("footnote_ref", lambda _, tokens, at, *__: _footnote_link(tokens[at].meta["id"] + 1))
    return parser


def _footnote_link(number: int) -> str:
    return f'<a href="#fn{number}">{number}</a>'


def _parse_markdown(text: str, name: str, assembly: Assembly) -> tuple[HtmlElement, str]:
    fields = {}
    if front_matter := FRONT_MATTER.match(text):
        fields = {key.lower(): value for key, value in FRONT_MATTER_FIELD.findall(front_matter[1])}
        text = text[front_matter.end() :]
    assembly.licence = assembly.licence or fields.get("license") or fields.get("licence") or fields.get("rights", "")
    parts, numbering = CODE.split(text), Numbering(text, "")
    # Markdown has no lettered lists, and would run their lines together.
    parts[::2] = [BEFORE_LETTERED_LINE.sub("  ", numbering.resolve(part)) for part in parts[::2]]
    # Sanitising waits until the images have been collected, since it removes their addresses.
    markup = _markdown_parser().render("".join(parts))
    body = parse_html("<body>" + markup, name)
    _reduce_to_visible(body, markup, name, assembly, "")
    return body, fields.get("title", "")


def _plain_block(paragraph: str, page: Page) -> str:
    is_item = paragraph.startswith(("- ", "* ", "• "))
    text, parts, position = paragraph[2:] if is_item else paragraph, [], 0
    for match in MATHS.finditer(text):
        parts += [escape(text[position : match.start()]), page.render(match)]
        position = match.end()
    return ("<ul><li>{}</li></ul>" if is_item else "<p>{}</p>").format("".join(parts) + escape(text[position:]))


def _paragraphs(text: str) -> Iterator[str]:
    """A blank line ends a paragraph. So does the end of a line, unless the line was only wrapped there."""
    for block in re.split(r"\n[^\S\n]*\n", text):
        lines = [line for line in map(str.strip, block.split("\n")) if line]
        width = max(map(len, lines), default=0)
        paragraph: list[str] = []
        for line in lines:
            if paragraph and not _continues(paragraph[-1], line, width):
                yield " ".join(paragraph)
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield " ".join(paragraph)


def _continues(previous: str, line: str, width: int) -> bool:
    if LIST_OR_ANSWER_LINE.match(line) or ANSWER.match(line) or any(map(_heads_a_key, (previous, line))):
        return False
    was_full = 50 <= width <= WIDEST_WRAPPED_LINE and len(previous) + len(line.split()[0]) >= width * 0.9
    return was_full or line[0].islower()


def _heads_a_key(line: str) -> bool:
    return line[0].isupper() and is_key_heading(line)

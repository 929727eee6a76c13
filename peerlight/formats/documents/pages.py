"""Web pages, Markdown and plain text."""

import re
from collections.abc import Iterator

from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.tidying import remove_invisible, render_mathjax
from peerlight.formats.documents.trees import CONTROL_CHARACTERS, HtmlElement, parse_html, text_of
from peerlight.formats.markup import markdown_parser, render_plain
from peerlight.formats.wording import gettext

HTML_START = re.compile(
    r"\s*<(?:!doctype html|\?xml|!--|(?:html|head|body|meta|title|div|p|h[1-6]|article|section|main)\b)", re.I
)
MARKDOWN_SIGNS = re.compile(
    r"^(?:#{1,6} \S|```|={3,}\s*$|\|?[ :]*-{3,}[ :]*\|)"
    r"|(?<![\w)])\*\*\w[^*\n]{0,200}\w\*\*(?!\w)|\]\([^\s()]{3,500}\)",
    re.MULTILINE,
)
FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ -] .*\n)+)---\n")
FRONT_MATTER_FIELD = re.compile(r"^(\w+): *[\"']?(.*?)[\"']?$", re.MULTILINE)
LIST_OR_ANSWER_LINE = re.compile(r"(?:[-*•]|\(?\w[.)]|\d+[.)]|answer:)\s", re.IGNORECASE)
WIDEST_WRAPPED_LINE = 130
LICENCE_METADATA = "//meta[@name='dcterms.license' or @name='dcterms.rights' or @name='DC.rights' or @name='dc.rights' \
or @name='license' or @name='copyright']/@content | //link[@rel='license']/@href"


def parse_text(text: str, name: str, assembly: Assembly) -> tuple[HtmlElement, str]:
    """The body of a text in any of the three forms, and the title in its metadata, if any."""
    text = CONTROL_CHARACTERS.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    suffix = name.lower().rpartition(".")[2]
    is_markdown = suffix in ("md", "markdown")
    if not is_markdown and (HTML_START.match(text) or (suffix in ("html", "htm", "xhtml") and "<" in text)):
        return parse_web_page(text, name, assembly)
    if is_markdown or MARKDOWN_SIGNS.search(text):
        return _parse_markdown(text, name, assembly)
    return parse_html("".join(map(_plain_block, _paragraphs(text))).replace("</ul><ul>", ""), name), ""


def parse_web_page(markup: str, name: str, assembly: Assembly) -> tuple[HtmlElement, str]:
    body = parse_html(markup, name)
    title = text_of(body.getparent().find("head/title"))
    assembly.licence = assembly.licence or next(iter(body.xpath(LICENCE_METADATA)), "")
    remove_invisible(body)
    for notice in body.xpath(".//footer | .//a[@rel='license']/.."):
        assembly.consider_notice(text_of(notice))
    if len(main := body.xpath(".//main | .//*[@role='main']")) == 1:
        if text_of(main[0]) != text_of(body):
            assembly.note(
                name, gettext("What surrounds the page's main content, such as its banner and footer, was left out.")
            )
        main[0].tail = body.text = None
        body[:] = main
    render_mathjax(body)
    return body, title


def _parse_markdown(text: str, name: str, assembly: Assembly) -> tuple[HtmlElement, str]:
    fields = {}
    if front_matter := FRONT_MATTER.match(text):
        fields = {key.lower(): value for key, value in FRONT_MATTER_FIELD.findall(front_matter[1])}
        text = text[front_matter.end() :]
    assembly.licence = assembly.licence or fields.get("license") or fields.get("licence") or fields.get("rights", "")
    # Sanitising waits until the images have been collected, since it removes their addresses.
    body = parse_html("<body>" + markdown_parser.render(text), name)
    remove_invisible(body)
    return body, fields.get("title", "")


def _plain_block(paragraph: str) -> str:
    if paragraph.startswith(("- ", "* ", "• ")):
        return f"<ul><li>{render_plain(paragraph[2:])}</li></ul>"
    return f"<p>{render_plain(paragraph)}</p>"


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
    if LIST_OR_ANSWER_LINE.match(line):
        return False
    was_full = 50 <= width <= WIDEST_WRAPPED_LINE and len(previous) + len(line.split()[0]) >= width * 0.9
    return was_full or line[0].islower()

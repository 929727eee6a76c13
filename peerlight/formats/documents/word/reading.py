"""Word documents, through mammoth. What it would drop, such as equations and numbers, goes round it as placeholders."""

import io
import re
import secrets
import zipfile
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mammoth
from lxml import etree

from peerlight.formats.documents.assembly import LICENCE_NOTICE, Assembly
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.trees import HEADINGS, Element, HtmlElement, parse_html, parse_xml, text_of
from peerlight.formats.documents.word.appearance import reduce_to_visible, words_of
from peerlight.formats.documents.word.equations import OMML, as_mathml
from peerlight.formats.documents.word.numbering import Item, Numbering, build_lists
from peerlight.formats.documents.word.styles import WORD, Styles, is_on
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext

STYLE_MAP = "u => u\nhighlight => mark"
TEXT_PARTS = (WORD + "document", WORD + "footnotes", WORD + "endnotes")
STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(wordprocessingml|officeDocument)/(main|math)\b")


@dataclass
class WordText:
    body: HtmlElement = field(default_factory=lambda: parse_html("", ""))  # an image's `src` is its name in the bundle
    title: str = ""
    margins: list[str] = field(default_factory=list)  # the paragraphs of its headers and footers
    notes: list[str] = field(default_factory=list)


class _Paragraph(NamedTuple):
    role: str
    item: Item | None
    is_right_to_left: bool


def read_word(bundle: Bundle, assembly: Assembly) -> None:
    text = word_as_html(bundle)
    assembly.progress(0.8)
    for line in text.margins:
        assembly.consider_notice(line)
        if re.search(r"[^\W\d]{5}", line) and not LICENCE_NOTICE.search(line):
            text.notes.append(gettext("The header or footer “%(text)s” was left out.") % {"text": line[:80]})
    for reason in text.notes:
        assembly.note(bundle.source, reason)
    assembly.title = assembly.add_page(text.body, text.title or assembly.title)


def word_as_html(bundle: Bundle, *, typed_numbers: bool = False) -> WordText:
    """What the author saw, not yet sanitised. Highlighted text is in <mark>.

    With `typed_numbers` there are no lists: each numbered paragraph opens with its label, as if that had been typed.
    """
    conversion = _Conversion(bundle)
    conversion.convert(typed_numbers)
    return conversion.text


class _Conversion:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.text = WordText()
        self.marker = secrets.token_hex(8)
        self.equations: list[str] = []
        self.paragraphs: list[_Paragraph] = []

    def convert(self, typed_numbers: bool) -> None:
        package = self._package()
        try:
            converted = mammoth.convert_to_html(
                package,
                style_map=STYLE_MAP,
                convert_image=mammoth.images.img_element(_refer_to_image),
                include_default_style_map=False,
                include_embedded_style_map=False,
                external_file_access=False,
            )
        except Exception as error:  # mammoth has no error of its own for a malformed document
            raise InputError(
                gettext("This Word document is damaged. Open it in Word and save it again."), self.bundle.source
            ) from error
        for message in converted.messages:
            if "image" in message.message and "unlikely to display" not in message.message:
                self.text.notes.append(gettext("A picture that is linked rather than embedded was left out."))
        markup = re.sub(rf"{self.marker}=(\d+);", lambda match: self.equations[int(match[1])], converted.value)
        markup = re.sub(rf"{self.marker}:(\d+);", r'<span data-paragraph="\1"></span>', markup)
        self.text.body = parse_html("<body>" + markup, self.bundle.source)
        self._shape_paragraphs(typed_numbers)

    def _package(self) -> io.BytesIO:
        """A copy for mammoth, whose XML has passed our limits and whose other files hold only their own names."""
        names = [*self.bundle.names(), *filter(self.bundle.__contains__, ["_rels/.rels"])]
        parts = {name: self._parse(name) for name in names if name.endswith((".xml", ".rels"))}
        # Further down lie the building blocks, with styles of their own.
        main = [root for name, root in parts.items() if name.count("/") == 1]
        by_tag = {root.tag: root for name, root in parts.items() if root in main and "WithEffects" not in name}
        styles = Styles(by_tag.get(WORD + "styles"))
        for root in main:
            if root.tag in TEXT_PARTS:
                self.text.notes += reduce_to_visible(root, styles)
                self._set_aside(root, styles, Numbering(by_tag.get(WORD + "numbering"), styles))
            elif root.tag in (WORD + "hdr", WORD + "ftr"):
                list(reduce_to_visible(root, styles))
                self.text.margins += map(words_of, root.iter(WORD + "p"))
            elif root.tag.endswith("}coreProperties"):
                self.text.title = text_of(root.find("{*}title"))
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as package:
            for name in names:
                if name in parts and parts[name].tag in (WORD + "styles", WORD + "numbering"):
                    parts[name].clear()  # they have been applied
                package.writestr(name, etree.tostring(parts[name]) if name in parts else name)
        return output

    def _parse(self, name: str) -> Element:
        data = STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", self.bundle.read_markup(name))
        return parse_xml(data, self.bundle.place(name))

    def _set_aside(self, root: Element, styles: Styles, numbering: Numbering) -> None:
        for equation in list(root.iter(OMML + "oMath")):
            self.equations.append(as_mathml(equation))
            equation.clear(keep_tail=True)
            equation.tag = WORD + "r"
            etree.SubElement(equation, WORD + "t").text = f"{self.marker}={len(self.equations) - 1};"
        etree.strip_elements(root, OMML + "oMathParaPr")
        etree.strip_tags(root, OMML + "oMathPara")
        for paragraph in list(root.iter(WORD + "p")):
            if paragraph.find(f"{WORD}pPr/{WORD}rPr/{WORD}del") is not None:
                continue
            properties = styles.of_paragraph(paragraph)
            shape = _Paragraph(styles.role(properties), numbering.count(properties), is_on(properties, "bidi"))
            if any(shape):
                run = etree.SubElement(paragraph, WORD + "r")
                etree.SubElement(run, WORD + "t").text = f"{self.marker}:{len(self.paragraphs)};"
                self.paragraphs.append(shape)
        if numbering.unknown_formats:
            self.text.notes.append(gettext("A list that is counted in words or unusual signs now has plain numbers."))

    def _shape_paragraphs(self, typed_numbers: bool) -> None:
        items = {}
        for placeholder in self.text.body.xpath(".//p//span[@data-paragraph]"):
            role, item, is_right_to_left = self.paragraphs[int(placeholder.get("data-paragraph"))]
            if (paragraph := next(placeholder.iterancestors("p"), None)) is None:
                continue
            placeholder.drop_tree()
            if not item and not text_of(paragraph) and paragraph.find(".//img") is None:
                paragraph.drop_tree()
                continue
            if is_right_to_left:
                paragraph.set("dir", "rtl")
            if item and item.kind and not typed_numbers and role not in HEADINGS:
                items[paragraph] = item
                continue
            if item:
                paragraph.text = f"{item.label} {paragraph.text or ''}"
            _apply_role(paragraph, role)
        build_lists(items)


def _apply_role(paragraph: HtmlElement, role: str) -> None:
    previous = paragraph.getprevious()
    if role in HEADINGS:
        paragraph.tag = role
    elif role == "quote":
        if previous is None or previous.tag != "blockquote":
            paragraph.addprevious(previous := paragraph.makeelement("blockquote"))
        previous.append(paragraph)
    elif role == "caption" and previous is not None and previous.xpath("self::p[.//img]") and not text_of(previous):
        previous.tag, paragraph.tag = "figure", "figcaption"
        previous.append(paragraph)


def _refer_to_image(image: Any) -> dict[str, str]:
    with image.open() as placeholder:
        return {"src": placeholder.read().decode(errors="replace")}

"""Word documents, through mammoth. It drops equations, so they go round it as placeholders."""

import io
import re
import secrets
import zipfile
from typing import Any

import mammoth
from lxml import etree

from peerlight.formats.documents.assembly import Assembly
from peerlight.formats.documents.bundles import Bundle
from peerlight.formats.documents.trees import Element, HtmlElement, parse_html, parse_xml, text_of
from peerlight.formats.documents.word_maths import OMML, as_mathml
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, gettext_noop

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Headings move down a level, which leaves the top one to the title.
STYLE_MAP = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{min(level + 1, 6)}:fresh" for level in range(1, 7)),
        *(f"p.Heading{level} => h{min(level + 1, 6)}:fresh" for level in range(1, 7)),
        "p[style-name='Caption'] => p.caption:fresh",
        "p[style-name='Image Caption'] => p.caption:fresh",
        "p[style-name='Quote'] => blockquote > p:fresh",
        "p[style-name='Intense Quote'] => blockquote > p:fresh",
        "r[style-name='Emphasis'] => em",
        "u => u",
    ]
)
LEFT_OUT = {
    "{*}chart": gettext_noop("A chart was left out. Paste it into the document as a picture to keep it."),
    "{*}relIds": gettext_noop("A SmartArt diagram was left out. Paste it into the document as a picture to keep it."),
    "{*}OLEObject": gettext_noop("An embedded object, such as an old-style equation, was left out."),
    "{*}commentReference": gettext_noop("A reviewer's comment was left out."),
}


def read_word(bundle: Bundle, assembly: Assembly) -> None:
    marker = secrets.token_hex(8)
    equations: list[str] = []
    package = _checked_package(bundle, assembly, marker, equations)
    assembly.progress(0.2)
    try:
        converted = mammoth.convert_to_html(
            package,
            style_map=STYLE_MAP,
            convert_image=mammoth.images.img_element(_refer_to_image),
            include_embedded_style_map=False,
            external_file_access=False,
        )
    except Exception as error:  # mammoth has no error of its own for a malformed document
        raise InputError(
            gettext("This Word document is damaged. Open it in Word and save it again."), bundle.source
        ) from error
    assembly.progress(0.8)
    for message in converted.messages:
        if "image" in message.message and "unlikely to display" not in message.message:
            assembly.note(bundle.source, gettext("A picture that is linked rather than embedded was left out."))
    markup = re.sub(rf"{marker}:(\d+);", lambda match: equations[int(match[1])], converted.value)
    body = parse_html("<body>" + markup, bundle.source)
    _join_captions(body)
    for back_link in body.xpath(".//a[starts-with(@href, '#footnote-ref') or starts-with(@href, '#endnote-ref')]"):
        back_link.drop_tree()
    assembly.title = assembly.add_page(body, assembly.title)


def _checked_package(bundle: Bundle, assembly: Assembly, marker: str, equations: list[str]) -> io.BytesIO:
    """A copy for mammoth, whose XML has passed our limits and whose other files hold only their own names."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as package:
        for name in [*bundle.names(), *filter(bundle.__contains__, ["_rels/.rels"])]:
            if not name.endswith((".xml", ".rels")):
                package.writestr(name, name)
                continue
            root = parse_xml(bundle.read_markup(name), bundle.place(name))
            _read_properties(root, assembly)
            for equation in list(root.iter(OMML + "oMath")):
                equations.append(as_mathml(equation))
                equation.clear(keep_tail=True)
                equation.tag = WORD + "r"
                etree.SubElement(equation, WORD + "t").text = f"{marker}:{len(equations) - 1};"
            etree.strip_elements(root, OMML + "oMathParaPr")
            etree.strip_tags(root, OMML + "oMathPara")
            package.writestr(name, etree.tostring(root))
    return output


def _read_properties(root: Element, assembly: Assembly) -> None:
    if root.tag.endswith("}coreProperties"):
        assembly.title = text_of(root.find("{*}title")) or assembly.title
    elif root.tag in (WORD + "hdr", WORD + "ftr"):
        for paragraph in root.iter(WORD + "p"):
            assembly.consider_notice("".join(text.text or "" for text in paragraph.iter(WORD + "t")))
    elif root.tag == WORD + "document":
        for tag, reason in LEFT_OUT.items():
            for _ in root.iter(tag):
                assembly.note(assembly.source, gettext(reason))


def _refer_to_image(image: Any) -> dict[str, str]:
    with image.open() as placeholder:
        return {"src": placeholder.read().decode(errors="replace")}


def _join_captions(body: HtmlElement) -> None:
    for caption in body.xpath("p[@class='caption']"):
        picture = caption.getprevious()
        if picture is not None and picture.tag == "p" and picture.find(".//img") is not None and not text_of(picture):
            picture.tag, caption.tag = "figure", "figcaption"
            picture.append(caption)

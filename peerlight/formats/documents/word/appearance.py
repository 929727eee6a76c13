"""Reduce a part of a Word document to what its author saw on the page, with the formatting spelt out on each run."""

import re
from collections.abc import Iterator

from lxml import etree

from peerlight.formats.documents.symbol_fonts import as_unicode
from peerlight.formats.documents.trees import Element
from peerlight.formats.documents.word.equations import OMML
from peerlight.formats.documents.word.styles import VALUE, WORD, Properties, Styles, is_on, own_properties, whole_number
from peerlight.formats.wording import gettext, gettext_noop

LEFT_OUT = {
    "{*}chart": gettext_noop("A chart was left out. Paste it into the document as a picture to keep it."),
    "{*}relIds": gettext_noop("A SmartArt diagram was left out. Paste it into the document as a picture to keep it."),
    "{*}OLEObject": gettext_noop("An embedded object, such as an old-style equation, was left out."),
    "{*}commentReference": gettext_noop("A reviewer's comment was left out."),
    "{*}altChunk": gettext_noop("An inserted file was left out. Open the document in Word and save it again."),
}
SHAPES = ("{*}wsp", "{*}line", "{*}oval", "{*}rect", "{*}polyline")
WRAPPERS = tuple(WORD + name for name in ("fldSimple", "customXml", "dir", "bdo", "moveTo", "ruby", "rubyBase"))
SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,3})\s.*?\\f\s*"([^"]+)"')
SMALLEST_VISIBLE = 5  # half-points
RAISED = 4  # half-points above or below the line, from which text reads as a superscript or subscript


def reduce_to_visible(root: Element, styles: Styles) -> Iterator[str]:
    """Yields a reason for each thing that it leaves out."""
    yield from _accept_changes(root)
    for tag, reason in LEFT_OUT.items():
        yield from (gettext(reason) for _ in root.iter(tag))
    _choose_alternatives(root)
    for shape in root.iter(*SHAPES):
        if shape.find(".//" + WORD + "txbxContent") is None and shape.find(".//{*}imagedata") is None:
            yield gettext("A drawn shape was left out. Paste the drawing into the document as a picture to keep it.")
    for paragraph in list(root.iter(WORD + "p")):
        if root in paragraph.iterancestors():
            yield from _reduce_paragraph(paragraph, styles)
    _lift_text_boxes(root)
    etree.strip_elements(root, WORD + "rt", WORD + "rubyPr", WORD + "customXmlPr")
    etree.strip_tags(root, *WRAPPERS)


def words_of(element: Element) -> str:
    return " ".join("".join(text.text or "" for text in element.iter(WORD + "t", OMML + "t")).split())


def _accept_changes(root: Element) -> Iterator[str]:
    reason = gettext("Text that was deleted with Track Changes was left out.")
    for deletion in list(root.iter(WORD + "del", WORD + "moveFrom")):
        parent = deletion.getparent()
        if parent.tag == WORD + "trPr":
            row = parent.getparent()
            table = row.getparent()
            _remove(row if table is None or len(table.findall(WORD + "tr")) > 1 else table)
            yield reason
        elif len(deletion):
            _remove(deletion)
            if deletion.tag == WORD + "del":
                yield reason
        else:
            deletion.tag = WORD + "del"  # of a paragraph's mark, which joins it to the next


def _choose_alternatives(root: Element) -> None:
    """Word saves a text box or a shape twice, in a newer form and an older one."""
    for alternatives in list(root.iter("{*}AlternateContent")):
        del alternatives[:-1]
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")


def _lift_text_boxes(root: Element) -> None:
    for box in reversed(list(root.iter(WORD + "txbxContent"))):
        if (anchor := next(box.iterancestors(WORD + "p"), None)) is not None:
            for block in reversed(box):
                anchor.addnext(block)


def _reduce_paragraph(paragraph: Element, styles: Styles) -> Iterator[str]:
    properties = styles.of_paragraph(paragraph)
    if styles.role(properties) == "contents":
        _remove(paragraph)
        yield gettext("A line of the table of contents was left out.")
        return
    has_hidden = False
    for run in list(paragraph.iter(WORD + "r", OMML + "r")):
        if next(run.iterancestors(WORD + "p"), None) is not paragraph:
            continue
        look = styles.of_run(run.find(WORD + "rPr"), properties)
        if is_on(look, "vanish") or _is_invisible(run, look, properties):
            # A field's markers stay, since its result may be visible.
            content = [child for child in run if child.tag not in (WORD + "rPr", WORD + "fldChar")]
            has_hidden |= any(words_of(child) or len(child) or "Reference" in str(child.tag) for child in content)
            for child in content:
                run.remove(child)
        else:
            yield from _spell_out(run, look)
    for equation in list(paragraph.iter(OMML + "oMath")):
        if not words_of(equation):
            _remove(equation)
    if has_hidden:
        yield gettext("Hidden text was left out.")
    mark = styles.of_run(paragraph.find(f"{WORD}pPr/{WORD}rPr"), properties)
    if is_on(mark, "vanish") and not words_of(paragraph) and paragraph.find(".//" + WORD + "drawing") is None:
        _remove(paragraph)  # it takes no number either


def _is_invisible(run: Element, look: Properties, paragraph: Properties) -> bool:
    """White on the white page, or too small to read: the ways to hide an answer without Word's own."""
    if run.find(".//{*}docPr[@hidden='1']") is not None:
        return True
    if not words_of(run):
        return False
    if 0 < whole_number(look.get("sz")) < SMALLEST_VISIBLE:
        return True
    if look.get("color", "").upper() != "FFFFFF" or is_on(look, "highlight"):
        return False
    fills = [look.get("shd.fill", "auto"), paragraph.get("shd.fill", "auto")]
    for holder in run.iterancestors(WORD + "tc", WORD + "tbl", WORD + "txbxContent", WORD + "document"):
        around = own_properties(holder.find(holder.tag + "Pr"))
        # A table's style, a text box or the page itself may supply a background.
        is_styled = around.get("tblStyle", "TableGrid") not in ("TableGrid", "Grilledutableau", "TableNormal")
        if is_styled or holder.tag == WORD + "txbxContent" or holder.find(WORD + "background") is not None:
            return False
        fills.append(around.get("shd.fill", "auto"))
    return all(fill == "auto" or fill.upper() == "FFFFFF" for fill in fills)


def _spell_out(run: Element, look: Properties) -> Iterator[str]:
    for child in run:
        font = look.get("rFonts.ascii") or look.get("rFonts.hAnsi", "")
        if child.tag == WORD + "sym" and re.fullmatch(r"[0-9A-Fa-f]{2,4}", code := child.get(WORD + "char", "")):
            font, child.tag = child.get(WORD + "font", font), WORD + "t"
            child.text = chr(int(code, 16)) if chr(int(code, 16)).isprintable() or code[0] in "Ff" else " "
        elif child.tag == WORD + "instrText" and (field := SYMBOL_FIELD.match(child.text or "")):
            font, child.tag, child.text = field[2], WORD + "t", chr(max(32, int(field[1])))
        elif child.tag == WORD + "instrText" and (child.text or "").lstrip().startswith("EQ "):
            yield gettext("An equation made with an EQ field was left out. Type it with Insert, then Equation.")
        elif child.tag in (WORD + "cr", WORD + "ptab"):
            child.tag = WORD + ("br" if child.tag == WORD + "cr" else "tab")
        if child.tag in (WORD + "t", OMML + "t") and child.text:
            child.text = as_unicode(child.text, font)
    if run.tag == WORD + "r":
        _set_look(run, look)


def _set_look(run: Element, look: Properties) -> None:
    for own in run.findall(WORD + "rPr"):
        run.remove(own)
    if run.find(WORD + "t") is None:
        return
    height = whole_number(look.get("position"))
    shifted = "baseline" if abs(height) < RAISED else "superscript" if height > 0 else "subscript"
    is_link = run.getparent().tag == WORD + "hyperlink" or look.get("rStyle") == "Hyperlink"
    values = {name: look[name] for name in ("b", "i", "highlight") if is_on(look, name)}
    values["vertAlign"] = look["vertAlign"] if look.get("vertAlign", "baseline") != "baseline" else shifted
    if is_on(look, "u") and not is_link:
        values["u"] = "single"
    if is_on(look, "strike") or is_on(look, "dstrike"):
        values["strike"] = "1"
    run.insert(0, holder := run.makeelement(WORD + "rPr"))
    for name, value in values.items():
        etree.SubElement(holder, WORD + name, {VALUE: value})


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)

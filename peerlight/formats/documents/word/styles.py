"""The formatting that a paragraph or run ends up with, from the document's defaults, its styles and its own."""

import re

from peerlight.formats.documents.trees import Element, local_name

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = WORD + "val"
LONGEST_ANCESTRY = 30  # also ends a circle of styles
TAGS = {"title": "h1", "caption": "caption", "image caption": "caption", "quote": "quote", "intense quote": "quote"}
HEADING = re.compile(r"heading ?([1-9])?")

# By name. The parts of a composite, such as a font or a list membership, are inherited one by one: "numPr.ilvl".
Properties = dict[str, str]


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off", "none")


def whole_number(value: str | None, default: int = 0) -> int:
    return int(value) if value and re.fullmatch(r"-?[0-9]{1,9}", value) else default


def own_properties(holder: Element | None) -> Properties:
    properties = {}
    for element in () if holder is None else holder.iterchildren(WORD + "*"):
        name = local_name(element)
        properties[name] = element.get(VALUE, "1")
        properties |= {f"{name}.{key.rpartition('}')[2]}": value for key, value in element.items()}
        if name == "numPr":
            properties |= {f"numPr.{local_name(part)}": part.get(VALUE, "") for part in element}
        elif name == "rFonts" and element.get(WORD + "asciiTheme"):
            properties["rFonts.ascii"] = properties["rFonts.hAnsi"] = ""
    return properties


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(WORD + "style")
        self._by_id = {style.get(WORD + "styleId", ""): style for style in styles}
        defaults = [each for each in styles if each.get(WORD + "default") and each.get(WORD + "type") == "paragraph"]
        self._usual = defaults[0].get(WORD + "styleId", "") if defaults else ""
        self._defaults = {
            kind: own_properties(None if root is None else root.find(f"{WORD}docDefaults/*/{WORD}{kind}"))
            for kind in ("pPr", "rPr")
        }
        self._inherited: dict[tuple[str, str], Properties] = {}

    def of_paragraph(self, paragraph: Element | None) -> Properties:
        own = own_properties(None if paragraph is None else paragraph.find(WORD + "pPr"))
        style = own.get("pStyle", self._usual)
        return self._defaults["pPr"] | self.of_style(style, "pPr") | own | {"pStyle": style}

    def of_run(self, holder: Element | None, paragraph: Properties) -> Properties:
        """`holder` is the <w:rPr> of a run, or of a paragraph's mark."""
        own = own_properties(holder)
        inherited = self.of_style(paragraph["pStyle"], "rPr")
        if self.role(paragraph):
            # The reader's page gives headings and captions a look of its own.
            inherited = {name: value for name, value in inherited.items() if name not in ("b", "i", "u")}
        return self._defaults["rPr"] | inherited | self.of_style(own.get("rStyle", ""), "rPr") | own

    def of_style(self, identifier: str, kind: str) -> Properties:
        if (identifier, kind) not in self._inherited:
            properties: Properties = {}
            names = self._ancestry(identifier)
            for style in (self._by_id[name] for name in reversed(names) if name in self._by_id):
                properties |= own_properties(style.find(WORD + kind))
            if kind == "pPr":
                properties["role"] = next(filter(None, (_role(self.name(each)) for each in names)), "")
            self._inherited[identifier, kind] = properties
        return self._inherited[identifier, kind]

    def name(self, identifier: str) -> str:
        """Built-in styles keep their English names in every language of Word, which their ids do not."""
        return own_properties(self._by_id.get(identifier)).get("name", identifier).casefold()

    def role(self, paragraph: Properties) -> str:
        """A heading's tag, "caption", "quote", "contents" or nothing."""
        level = whole_number(paragraph.get("outlineLvl"), 9)
        return paragraph["role"] or (_heading(level + 1) if 0 <= level < 9 else "")

    def _ancestry(self, identifier: str) -> list[str]:
        found = [identifier]
        while len(found) < LONGEST_ANCESTRY and (parent := own_properties(self._by_id.get(found[-1])).get("basedOn")):
            found.append(parent)
        return found


def _role(name: str) -> str:
    if heading := HEADING.fullmatch(name):
        return _heading(int(heading[1] or 1))
    return "contents" if re.fullmatch(r"toc ?(?:\d|heading)", name) else TAGS.get(name, "")


def _heading(level: int) -> str:
    """A level down, which leaves the top one to the title."""
    return f"h{min(level + 1, 6)}"

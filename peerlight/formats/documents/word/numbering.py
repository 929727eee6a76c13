"""Word stores no list numbers, only the rules for counting them (ECMA-376 part 1, section 17.9)."""

import re
from dataclasses import dataclass

from peerlight.formats.documents.numerals import numeral
from peerlight.formats.documents.trees import Element, HtmlElement
from peerlight.formats.documents.word.styles import WORD, Properties, Styles, is_on, own_properties, whole_number

LIST_TYPES = {"decimal": "1", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
ALPHABETS = {
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "hebrew1": "אבגדהוזחטי",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "decimalEnclosedCircle": "".join(map(chr, range(0x2460, 0x2474))),
}
LEVELS = range(9)
BULLET = "•"


@dataclass(frozen=True)
class Item:
    label: str  # as Word shows it
    number: int
    kind: str  # an <ol type>, BULLET, or nothing where HTML cannot count like this, as in "Step 2" or "1.3"
    list_id: str
    level: int
    indent: int


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self.unknown_formats: set[str] = set()
        self._styles = styles
        self._abstract = _by_attribute(root, "abstractNum", "abstractNumId")
        self._instances = _by_attribute(root, "num", "numId")
        self._definitions: dict[str, tuple[str, dict[int, Properties]]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def count(self, paragraph: Properties) -> Item | None:
        """Call it for each paragraph in turn."""
        instance = paragraph.get("numPr.numId", "")
        if instance not in self._instances:
            return None
        if instance not in self._definitions:
            self._definitions[instance] = self._define(instance)
        list_id, levels = self._definitions[instance]
        styled = (level for level, rule in levels.items() if rule.get("pStyle") == paragraph["pStyle"])
        level = whole_number(paragraph.get("numPr.ilvl"), next(styled, 0))
        if (rule := levels.get(level)) is None:
            return None
        counts = self._advance(instance, level)
        indent = whole_number(paragraph.get("ind.left") or paragraph.get("ind.start") or rule.get("ind.left"))
        form, pattern = rule.get("numFmt", "decimal"), rule.get("lvlText", f"%{level + 1}.")
        if form == "bullet":
            return Item(BULLET, 1, BULLET, list_id, level, indent)

        def shown(match: re.Match[str]) -> str:
            used = int(match[1]) - 1
            own_form = "decimal" if is_on(rule, "isLgl") else levels.get(used, {}).get("numFmt", "decimal")
            return self._numeral(counts.get(used, 1), own_form)

        is_plain = re.fullmatch(rf"\(?%{level + 1}[.)]?", pattern.strip())
        # After z, Word counts aa, bb and a browser aa, ab.
        kind = LIST_TYPES.get(form, "") if is_plain and not ("Letter" in form and counts[level] > 26) else ""
        label = re.sub(r"%([1-9])", shown, pattern[:100]).strip()
        return Item(label, counts[level], kind, list_id, level, indent) if label else None

    def _advance(self, instance: str, level: int) -> dict[int, int]:
        """Instances of one definition share their count, but for the first use of one that says where to start."""
        list_id, levels = self._definitions[instance]
        counts = self._counts.setdefault(list_id, {})
        if "startOverride" in levels[level] and (instance, level) not in self._started:
            counts.pop(level, None)
        self._started.add((instance, level))
        for each, rule in levels.items():
            start = whole_number(rule.get("startOverride") or rule.get("start"), 1)
            if each == level:
                counts[each] = counts.get(each, start - 1) + 1
            elif each < level:
                counts.setdefault(each, start)
            elif level < whole_number(rule.get("lvlRestart"), each):
                counts.pop(each, None)
        return counts

    def _define(self, instance: str) -> tuple[str, dict[int, Properties]]:
        list_id = own_properties(self._instances[instance]).get("abstractNumId", "")
        if link := own_properties(self._abstract.get(list_id)).get("numStyleLink"):
            linked = self._instances.get(self._styles.of_style(link, "pPr").get("numPr.numId", ""))
            list_id = own_properties(linked).get("abstractNumId", list_id)
        rules = _by_attribute(self._abstract.get(list_id), "lvl", "ilvl")
        levels = {whole_number(level): _rule(rule) for level, rule in rules.items()}
        for name, override in _by_attribute(self._instances[instance], "lvlOverride", "ilvl").items():
            level = whole_number(name)
            levels[level] = levels.get(level, {}) | _rule(override.find(WORD + "lvl")) | own_properties(override)
        return list_id, {level: rule for level, rule in levels.items() if level in LEVELS}

    def _numeral(self, number: int, form: str) -> str:
        if form in LIST_TYPES:
            return numeral(number, LIST_TYPES[form])
        if form in ("none", "bullet"):
            return ""
        if form == "decimalZero":
            return f"{number:02}"
        if 0 < number <= len(ALPHABETS.get(form, "")):
            return ALPHABETS[form][number - 1]
        self.unknown_formats.add(form)
        return str(number)


def build_lists(items: dict[HtmlElement, Item]) -> None:
    """Turn these paragraphs, given in order, into lists that show the same numbers."""
    open_lists: list[tuple[Item, HtmlElement]] = []  # the latest item at each depth
    for paragraph, item in items.items():
        if open_lists and paragraph.getprevious() is not open_lists[0][1].getparent():
            open_lists = []
        previous = None
        while open_lists and not _is_deeper(item, open_lists[-1][0]):
            previous = open_lists.pop()
        if previous and _follows(item, previous[0]):
            holder = previous[1].getparent()
        else:
            holder = paragraph.makeelement("ul" if item.kind == BULLET else "ol")
            if item.kind not in (BULLET, "1"):
                holder.set("type", item.kind)
            if item.number != 1:
                holder.set("start", str(item.number))
            if paragraph.get("dir"):
                holder.set("dir", paragraph.get("dir"))
            if open_lists:
                open_lists[-1][1].append(holder)
            else:
                paragraph.addprevious(holder)
        paragraph.tag = "li"
        holder.append(paragraph)
        open_lists.append((item, paragraph))


def _is_deeper(item: Item, other: Item) -> bool:
    if item.list_id != other.list_id and item.indent and other.indent and item.indent != other.indent:
        return item.indent > other.indent
    return item.level > other.level


def _follows(item: Item, other: Item) -> bool:
    return item.kind == other.kind and (item.kind == BULLET or item.number == other.number + 1)


def _rule(level: Element | None) -> Properties:
    if level is None:
        return {}
    return own_properties(level) | own_properties(level.find(WORD + "pPr"))


def _by_attribute(parent: Element | None, tag: str, attribute: str) -> dict[str, Element]:
    return {} if parent is None else {each.get(WORD + attribute, ""): each for each in parent.iterfind(WORD + tag)}

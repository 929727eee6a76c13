"""What a module's figures, tables and examples are called, for captions and for links that have no text."""

from collections import Counter
from dataclasses import dataclass

from peerlight.formats.documents.trees import Element, local_name, text_of

NUMBERED = ("figure", "table", "example", "exercise")
UNNUMBERED = {"equation": "the equation", "note": "the note", "list": "the list", "section": "the section"}


@dataclass(frozen=True)
class Labels:
    title: str
    numbers: dict[Element, int]
    by_id: dict[str, str]


def label_module(module: Element) -> Labels:
    counts: Counter[str] = Counter()
    numbers, by_id = {}, {}
    for element in module.iter(*(f"{{*}}{name}" for name in (*NUMBERED, *UNNUMBERED))):
        name, title = local_name(element), text_of(element.find("{*}title"))
        if name in NUMBERED and "unnumbered" not in element.get("class", "") and not (name == "exercise" and title):
            counts[name] += 1
            numbers[element] = counts[name]
            label = f"{name.capitalize()} {counts[name]}"
        else:
            label = title or UNNUMBERED.get(name, f"the {name}")
        by_id[element.get("id", "")] = label
        for letter, part in zip("abcdefghij", element.iterfind("{*}subfigure"), strict=False):
            by_id[part.get("id", "")] = f"{label}({letter})"
    title = text_of(module.find("{*}title")) or text_of(module.find("{*}metadata/{*}title"))
    return Labels(title, numbers, by_id)

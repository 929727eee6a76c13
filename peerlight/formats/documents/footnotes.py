"""Footnotes go to the end of the section that cites them, and leave with an answer or a question that does."""

import re
from collections.abc import Iterator
from copy import deepcopy

from peerlight.formats.documents import inline
from peerlight.formats.documents.exercises.answers import gives_answer
from peerlight.formats.documents.trees import HEADINGS, HtmlElement, text_of
from peerlight.formats.wording import gettext

NOTE = "data-note"
NOTE_NAME = re.compile(r"note|ftn|edn|(?<![a-z])fn", re.IGNORECASE)
LONGEST_MARK = 6


class Footnotes:
    """Takes them out of a page, before it is divided."""

    def __init__(self, body: HtmlElement) -> None:
        self._notes: dict[str, tuple[str, HtmlElement]] = {}
        self._attached: set[str] = set()
        targets = {each.get("id") or each.get("name"): each for each in body.xpath(".//*[@id] | .//a[@name]")}
        for link in body.xpath(".//a[starts-with(@href, '#')]"):
            name, mark = link.get("href")[1:], text_of(link)
            signs = " ".join([name, *(link.get(each, "") for each in ("class", "role", "epub:type"))])
            if not NOTE_NAME.search(signs) or not 0 < len(mark) <= LONGEST_MARK or body not in link.iterancestors():
                continue
            if name not in self._notes and (note := _take_note(link, targets.get(name), body)) is not None:
                self._notes[name] = (mark, note)
            if name in self._notes:
                _mark_reference(link, name)

    def attach(self, section: HtmlElement) -> None:
        holder = section.makeelement("aside")
        for name in dict.fromkeys(section.xpath(f".//*[not(ancestor::*[@data-type='exercise'])]/@{NOTE}")):
            if name in self._notes and not gives_answer(text_of(self._notes[name][1])):
                mark, note = self._notes[name]
                holder.append(note := deepcopy(note))
                opening = note[0] if len(note) and note[0].tag == "p" and not (note.text or "").strip() else note
                opening.text = f"[{mark.strip('[]()')}] {(opening.text or '').lstrip()}"
                self._attached.add(name)
        if len(holder):
            section.append(holder)

    def left_out(self) -> Iterator[str]:
        for name, (_, note) in self._notes.items():
            if name not in self._attached:
                reason = gettext("The footnote “%(opening)s” was left out: it gives an answer, or goes with one.")
                yield reason % {"opening": text_of(note)[:50]}


def _take_note(link: HtmlElement, target: HtmlElement | None, body: HtmlElement) -> HtmlElement | None:
    note = body.makeelement("div")
    if target is None:
        note.text = link.get("title")  # where Pressbooks repeats it
        return note if note.text else None
    block = next(each for each in (target, *target.iterancestors()) if each.tag in inline.BLOCKS)
    if block.tag not in ("li", "p", "div", "aside") or block in link.iterancestors():
        return None
    for back in block.xpath(".//a[starts-with(@href, '#')]"):
        if len(text_of(back)) <= LONGEST_MARK:
            back.drop_tree()
    note.text, note[:] = block.text, list(block)
    frame = next(block.iterancestors("section", "div", "aside"), None)
    inline.remove_block(block, body)
    if frame is not None and NOTE_NAME.search(frame.get("class", "")) and not text_of(frame):
        inline.remove_block(frame, body)
    return note


def _mark_reference(link: HtmlElement, name: str) -> None:
    """In brackets, or it would read as a power."""
    mark = text_of(link).strip("[]()")
    is_raised = bool(link.xpath("ancestor::sup"))
    link.clear(keep_tail=True)
    link.tag, link.text = "span" if is_raised else "sup", f"[{mark}]"
    link.set(NOTE, name)
    # A heading may become a title, which is plain text.
    if (heading := next(link.iterancestors(*HEADINGS), None)) is not None:
        heading.addnext(heading.makeelement("span", {NOTE: name}))

"""Fractions and roots, which a PDF draws as glyphs around a rule. Read in order, ½ would be 12."""

import re
from bisect import bisect_left
from dataclasses import replace

from peerlight.formats.documents.pdf.glyphs import Font, Glyph
from peerlight.formats.documents.pdf.lines import line_of
from peerlight.formats.documents.pdf_model import Box
from peerlight.formats.maths.linear import SUPERSCRIPTS

ATOM = re.compile(r"[\w.′∞°]*|\([^()]*\)")  # needs no brackets
AXIS = 0.27  # font sizes from the baseline up to a fraction's rule
REACH = 45  # points above and below a rule within which its glyphs are looked for
MOST_RULES = 2000  # more make a drawing, not equations


def join_fractions(glyphs: list[Glyph], rules: list[Box]) -> list[Glyph]:
    """Each fraction or root becomes one glyph that spells it, the innermost first."""
    if len(rules) > MOST_RULES:
        return glyphs
    by_height = sorted(glyphs, key=lambda glyph: glyph.baseline)
    heights = [glyph.baseline for glyph in by_height]
    for rule in sorted(rules, key=lambda rule: rule.width):
        band = by_height[bisect_left(heights, rule.top - REACH) : bisect_left(heights, rule.top + REACH)]
        near = [glyph for glyph in band if glyph.text and glyph.box.shares_columns(rule.grown(8, 0))]
        if not _join_root(rule, near):
            _join_fraction(rule, near, rules)
    return [glyph for glyph in glyphs if glyph.text]


def _join_root(rule: Box, near: list[Glyph]) -> bool:
    signs = [
        glyph
        for glyph in near
        if glyph.text == "√"
        and abs(glyph.box.right - rule.left) < 2
        and -1 < glyph.baseline - rule.top < 2 * glyph.size
    ]
    if not signs or not (under := _beside(rule, near, 1)):
        return False
    main = max(under, key=lambda glyph: glyph.size)
    _merge(
        [*under, signs[0]], "√" + _spelt(under), main.baseline, main.size, Box.around([rule, *(g.box for g in under)])
    )
    return True


def _join_fraction(rule: Box, near: list[Glyph], rules: list[Box]) -> None:
    over, under = _beside(rule, near, -1), _beside(rule, near, 1)
    if not over or not under:
        return
    size = max(glyph.size for glyph in over + under)
    boxes = [Box.around(glyph.box for glyph in side) for side in (over, under)]
    is_centred = all(abs(box.left + box.right - rule.left - rule.right) < 0.5 * size for box in boxes)
    is_filled = abs(rule.width - max(box.width for box in boxes)) < 0.7 * size
    is_close = rule.top - min(glyph.baseline for glyph in over) < 0.16 * size
    is_word = sum(glyph.text.isalpha() and not glyph.font.is_maths for glyph in over) > 2
    is_underline = (is_close and is_word) or _runs_on(over, boxes[0], near) or _runs_on(under, boxes[1], near)
    if is_centred and is_filled and not is_underline and not _is_grid(rule, rules):
        level = (glyph.size for glyph in near if abs(glyph.baseline - AXIS * glyph.size - rule.top) < 0.2 * glyph.size)
        size = max([size, *level])
        spelling = f"({_spelt(over)}/{_spelt(under)})"
        _merge(over + under, spelling, rule.bottom + AXIS * size, size, Box.around(boxes))


def _runs_on(glyphs: list[Glyph], box: Box, near: list[Glyph]) -> bool:
    """They are only a stretch of a line."""
    first = glyphs[0]
    return any(
        glyph.baseline == first.baseline and glyph.text.isalnum() and not box.holds_centre(glyph.box)
        for glyph in near
        if glyph.box.shares_columns(box.grown(0.6 * first.size, 0))
    )


def _is_grid(rule: Box, rules: list[Box]) -> bool:
    return any(other != rule and other.meets(rule.grown(2.5, 2)) for other in rules)


def _beside(rule: Box, near: list[Glyph], direction: int) -> list[Glyph]:
    """The line of glyphs just under a rule or, for -1, just over it."""

    def distance(glyph: Glyph) -> float:
        return glyph.box.top - rule.top if direction > 0 else rule.top - glyph.box.bottom

    side = [
        glyph
        for glyph in near
        if rule.left < (glyph.box.left + glyph.box.right) / 2 < rule.right
        and direction * (glyph.baseline - rule.top) > 0
    ]
    if not side or distance(nearest := min(side, key=distance)) > 0.6 * nearest.size:
        return []
    return [glyph for glyph in side if distance(glyph) - distance(nearest) < 0.7 * max(glyph.size, nearest.size)]


def _spelt(glyphs: list[Glyph]) -> str:
    parts = []
    for word in line_of([replace(glyph) for glyph in glyphs], 0).words:
        if word.script == "sup" and word.text.translate(SUPERSCRIPTS).isascii():
            parts.append(f"^({word.text})")
        elif word.script == "sup":
            parts.append(word.text.translate(SUPERSCRIPTS))
        else:
            parts.append(("_" if word.script else " " * word.follows_space) + word.text)
    spelling = "".join(parts).strip()
    is_whole = ATOM.fullmatch(spelling) and (len(glyphs) == 1 or spelling.replace(".", "").isdecimal())
    return spelling if is_whole else f"({spelling})"


def _merge(glyphs: list[Glyph], text: str, baseline: float, size: float, box: Box) -> None:
    first = glyphs[0]
    first.box = Box.around([box, *(glyph.box._replace(top=box.top, bottom=box.bottom) for glyph in glyphs)])
    for glyph in glyphs:
        glyph.text = ""
    first.text, first.baseline, first.size, first.font = text, baseline, size, Font(is_maths=True)
    first.follows_space = False

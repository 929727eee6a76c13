"""What stands around the text: page numbers, running headers and footers."""

import re
from collections import defaultdict

from peerlight.formats.documents.exercises.answers import gives_answer
from peerlight.formats.documents.pdf.lines import Line
from peerlight.formats.documents.pdf.sheets import Sheet

PAGE_NUMBER = re.compile(r"[-–\s]*(?:page )?(?:\d+|[ivx]+)(?: ?(?:of|sur|/) ?\d+)?[-–\s]*", re.IGNORECASE)


def take_running_lines(sheets: list[Sheet], body_size: float) -> list[Line]:
    """Takes out page numbers, and margin lines that recur at one height but for their numbers."""
    alike, by_height = defaultdict(list), defaultdict(list)
    for sheet in sheets:
        # An answer at the foot of each slide recurs too.
        for line in (line for line in sheet.lines if not gives_answer(line.text)):
            # "Chapter 1" and "Chapter 2" recur too, but in large type.
            if abs(line.baseline / sheet.box.height - 0.5) > 0.4 and line.size <= 1.1 * body_size:
                alike[re.sub(r"\d+", "", line.text).strip(), round(line.baseline / 4)].append(line)
                by_height[round(line.baseline / 4), line.size].append(line)
    running = {
        line
        for lines in alike.values()
        for line in lines
        if len({each.page for each in lines}) >= max(2, min(3, len(sheets) // 2)) or PAGE_NUMBER.fullmatch(line.text)
    }
    # A header that names the current section changes its words, but keeps its place and its small type.
    for (_, size), lines in by_height.items():
        if size < body_size and sum(line in running for line in lines) >= max(2, len(lines) / 3):
            running.update(lines)
    taken = [line for sheet in sheets for line in sheet.lines if line in running]
    for sheet in sheets:
        sheet.lines = [line for line in sheet.lines if line not in running]
    return taken

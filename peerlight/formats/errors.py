from pathlib import Path

from peerlight.formats.wording import gettext, on_line


class InputError(ValueError):
    """Something wrong with what a user supplied, worded for that user."""

    def __init__(self, problem: str, source: str | Path | None = None, line: int | None = None) -> None:
        place = ", ".join(filter(None, [str(source or ""), on_line(line)]))
        placed = gettext("%(place)s: %(problem)s") % {"place": place, "problem": problem}
        super().__init__(placed if place else problem)
        self.problem, self.line = problem, line

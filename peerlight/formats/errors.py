from pathlib import Path


class InputError(ValueError):
    """Something wrong with what a user supplied, worded for that user."""

    def __init__(self, problem: str, source: str | Path | None = None, line: int | None = None) -> None:
        place = ", ".join(filter(None, [str(source or ""), f"line {line}" if line else ""]))
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem, self.line = problem, line

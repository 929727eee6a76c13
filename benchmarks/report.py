"""How a benchmark prints its figures and records its targets."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Markdown, so that figures go into the docs as printed."""
        cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in [header, *rows]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
        print("", title, "", *lines, "", sep="\n", flush=True)

    def check(self, measure: str, value: str, target: str, met: bool) -> None:
        print(f"{'met   ' if met else 'MISSED'} {measure}: {value} (target: {target})", flush=True)
        if not met:
            self.missed.append(f"{measure}: {value} (target: {target})")

    def skip(self, measure: str, reason: str) -> None:
        print(f"not run {measure}: {reason}", flush=True)

    def progress(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

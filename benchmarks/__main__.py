import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

import benchmarks
from benchmarks.data import DataMissing
from benchmarks.report import Report
from benchmarks.text import PARTS

# Roughly how many minutes each takes on two cores. They run in this order.
MINUTES = {
    "anchoring": 1,
    "importing": 2,
    "pdf": 6,
    "highlights": 3,
    "comparison": 2,
    "ranking": 5,
    "reports": 3,
    "faults": 4,
    "load": 7,
    "interfaces": 16,
    "selection": 5,
    "text": 30,
    "text_bert": 30,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./run benchmark",
        description=benchmarks.__doc__,
        epilog=_durations(list(MINUTES)),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", nargs="?", choices=MINUTES, metavar="NAME", help="all of them when left out")
    parser.add_argument("part", nargs="?", choices=PARTS, metavar="PART", help=f"of text: {', '.join(PARTS)}")
    parser.add_argument("--missed", type=Path, metavar="FILE", help="also add the missed targets to this file")
    chosen = parser.parse_args()
    if chosen.part and chosen.name != "text":
        parser.error("only text has parts")
    missed = _run_one(chosen.name, chosen.part) if chosen.name else _run_all()
    if chosen.missed:
        with chosen.missed.open("a", encoding="utf-8") as file:
            file.writelines(f"{chosen.name}: {line}\n" for line in missed)
    if missed:
        sys.exit("\n".join(["", "Missed:", *missed]))


def _durations(names: list[str]) -> str:
    return "\n".join(f"  {name:12} about {MINUTES[name]} min" for name in names)


def _run_one(name: str, part: str | None) -> list[str]:
    report = Report()
    if not part:
        report.progress(f"The {name} benchmark takes about {MINUTES[name]} min on two cores.")
    print(f"\n# {name}", flush=True)
    try:
        importlib.import_module(f"benchmarks.{name}.{part}" if part else f"benchmarks.{name}").run(report)
    except DataMissing as error:
        report.missed.append(f"{name} could not finish: {error}")
    return report.missed


def _run_all() -> list[str]:
    """Each in a process of its own, so that none is timed with another's site, settings or memory."""
    hours, missed = sum(MINUTES.values()) / 60, []
    plan = f"All of them take about {hours:.0f} hours. For one, press Ctrl+C and use ./run benchmark NAME."
    Report().progress(f"{_durations(list(MINUTES))}\n{plan}")
    for name in MINUTES:
        with tempfile.TemporaryDirectory() as folder:
            record = Path(folder, "missed")
            subprocess.run([sys.executable, "-m", "benchmarks", name, "--missed", record], check=False)
            missed += record.read_text("utf-8").splitlines() if record.exists() else [f"{name}: it crashed"]
    return missed


if __name__ == "__main__":
    main()

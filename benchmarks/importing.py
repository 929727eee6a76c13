"""How long a generated bank takes from upload to the database, in each format, and how soon bad files are refused."""

import base64
import io
import random
import time
from contextlib import suppress

from PIL import Image

from benchmarks.courses import temporary_site
from benchmarks.report import Report
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.banks.model import Bank
from peerlight.formats.banks.recognition import read_bank
from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_csv, write_xlsx

SIZE = 5_000
TARGET_SECONDS = 30
REFUSAL_SECONDS = 2
WORDS = ["cart", "spring", "force", "énergie", "slope", "mass", "pulls", "rests", "the", "on", "a", "twice", "heavier"]
HEADER = ["Question", "Choice A", "Choice B", "Choice C", "Choice D", "Correct", "Explanation"]


def run(report: Report) -> None:
    temporary_site()
    rows = []
    files = _files(_rows(SIZE))
    files["GIFT, a tenth of the size"] = _gift(_rows(SIZE // 10))
    for name, data in files.items():
        added, seconds, cpu, export = _import(data, name)
        rows.append([name, added, f"{len(data) / 2**20:.1f}", f"{seconds:.1f}", f"{cpu:.1f}", export])
        if "tenth" not in name:
            met = added == SIZE and seconds < TARGET_SECONDS
            report.check(f"{name}: {added:,} questions", f"{seconds:.1f} s", f"{SIZE:,} in {TARGET_SECONDS} s", met)
    header = ["Format", "Questions", "MB", "Import s", "Import CPU s", "Export s"]
    report.table("Generated questions, from upload through preview to the database", header, rows)
    bad = {"oversized": bytes(101 * 2**20), "deeply nested": b"<quiz>" + b"<a>" * 1_000_000}
    for name, data in bad.items():
        start, is_refused = time.perf_counter(), True
        with suppress(InputError):
            is_refused = not read_bank(name, data)
        seconds = time.perf_counter() - start
        report.check(
            f"Refusing a file: {name}",
            f"{seconds:.2f} s",
            f"{REFUSAL_SECONDS} s",
            is_refused and seconds < REFUSAL_SECONDS,
        )


def _import(data: bytes, name: str) -> tuple[int, float, float, str]:
    """Questions added, seconds by the clock and of CPU, and seconds to export them again."""
    from django.core.files.uploadedfile import SimpleUploadedFile

    from peerlight.courses.library import imports
    from peerlight.courses.library.transfer import bank_of
    from peerlight.courses.models import Course
    from peerlight.jobs.running import run_waiting_jobs

    course = Course.objects.create(title=name)
    start, cpu_start = time.perf_counter(), time.process_time()
    upload = imports.start_import(course, SimpleUploadedFile(name, data))
    run_waiting_jobs()
    upload.refresh_from_db(fields=["state", "found"])
    imports.confirm_import(upload)
    run_waiting_jobs()
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    export = ""
    if name in FORMATS:
        start = time.perf_counter()
        FORMATS[name].write(bank_of(course, course.questions.all()))
        export = f"{time.perf_counter() - start:.1f}"
    return course.questions.count(), seconds, cpu, export


def _rows(count: int) -> list[list[str]]:
    """Each has a formula in its stem and in one choice, and no two texts are alike, so no cache helps."""
    chance = random.Random(7)

    def words(length: int) -> str:
        return " ".join(chance.choices(WORDS, k=length)) + f" {chance.random():.6f}"

    return [
        [rf"{words(30)} \(x^2 + {n}\)?", words(5), words(6), words(7), rf"\(\sqrt {n}\)", "A", words(40)]
        for n in range(count)
    ]


def _gift(rows: list[list[str]]) -> bytes:
    return "\n\n".join(f"{row[0]} {{={' ~'.join(row[1:5])} ####{row[6]}}}" for row in rows).encode()


def _aiken(rows: list[list[str]]) -> bytes:
    return "\n\n".join("{}\nA. {}\nB. {}\nC. {}\nD. {}\nANSWER: {}".format(*row[:6]) for row in rows).encode()


def _illustrated(rows: list[list[str]]) -> Bank:
    """One question in ten gets an image of its own."""
    pictured = [list(row) for row in rows]
    for number, row in enumerate(pictured[::10]):
        Image.new("RGB", (300, 200), number).save(output := io.BytesIO(), "PNG")
        source = base64.b64encode(output.getvalue()).decode().replace("=", r"\=")
        row[0] += rf' <img alt\="A figure" src\="data:image/png;base64,{source}">'
    return read_bank("bank", _gift(pictured))


def _files(rows: list[list[str]]) -> dict[str, bytes]:
    bank = _illustrated(rows)
    rich = [[f"<p><b>Now</b> {text}</p>" if len(text) > 1 else text for text in row] for row in rows]
    typed = {
        "GIFT": _gift(rows),
        "GIFT, HTML in every text": _gift(rich),
        "Aiken": _aiken(rows),
        "CSV": write_csv([HEADER, *rows]),
    }
    return (
        typed
        | {"XLSX": write_xlsx({"Questions": [HEADER, *rows]})}
        | {name: each.write(bank) for name, each in FORMATS.items()}
    )

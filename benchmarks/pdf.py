"""A generated PDF of 500 dense pages: the time and memory to import it, and the time to open it at any page."""

import ctypes
import io
import random
import resource
import shutil
import sys
import time
from itertools import pairwise
from statistics import median
from typing import Any
from unittest.mock import patch

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from benchmarks.courses import temporary_site
from benchmarks.report import Report

PAGES, LINES = 500, 46
MOST_MEGABYTES, MOST_SECONDS = 1024, 1.0
OPENED_AT = (1, 77, 250, 333, 500)
WORDS = ["the", "a", "of", "force", "spring", "cart", "mass", "pulls", "rests", "energy", "heat", "through", "water"]
IS_READY = """number => {
  const page = document.getElementById(`page-${number}`);
  return page?.firstElementChild.naturalWidth && page.firstElementChild.complete && page.querySelector("[data-s]");
}"""


def run(report: Report) -> None:
    temporary_site()
    data = _book()
    start, cpu = time.perf_counter(), time.process_time()
    reading, teacher, reports = _import(data)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    silence = max(later - earlier for earlier, later in pairwise([start, *reports, start + seconds]))
    report.table(
        "Importing it as one reading",
        ["Pages", "Words", "MB", "Seconds", "CPU seconds", "Reports of progress", "Longest wait for one, s"],
        [
            [
                len(reading.pages),
                reading.words,
                f"{len(data) / 2**20:.0f}",
                f"{seconds:.0f}",
                f"{cpu:.0f}",
                len(reports),
                f"{silence:.0f}",
            ]
        ],
    )
    report.check("Peak memory", f"{megabytes:.0f} MB", f"{MOST_MEGABYTES} MB", megabytes < MOST_MEGABYTES)
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        report.skip("Opening it", "Chromium is not installed")
        return
    times = _open(program, reading, teacher)
    value = f"median {median(times):.2f} s, slowest {max(times):.2f} s"
    report.check("Opening it at a page, with picture and text", value, f"{MOST_SECONDS} s", max(times) < MOST_SECONDS)


def _book() -> bytes:
    """Every tenth page has a photograph."""
    rng = random.Random(0)
    with pdfium.PdfDocument.new() as document:
        for number in range(PAGES):
            page = document.new_page(612, 792)
            has_picture = number % 10 == 5
            for line in range(LINES - 16 * has_picture):
                words = " ".join(rng.choices(WORDS, k=15))
                text = f"{words}." if line % 2 else words.capitalize()
                placed = raw.FPDFPageObj_NewTextObj(document, b"Times-Roman", 11)
                buffer = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
                raw.FPDFText_SetText(placed, ctypes.cast(buffer, raw.FPDF_WIDESTRING))
                raw.FPDFPageObj_Transform(placed, 1, 0, 0, 1, 72, 710 - 13 * line - 6 * (line // 8))
                raw.FPDFPage_InsertObject(page, placed)
            if has_picture:
                photograph, picture = io.BytesIO(), pdfium.PdfImage.new(document)
                Image.frombytes("RGB", (300, 200), rng.randbytes(180_000)).resize((1500, 1000)).save(photograph, "JPEG")
                picture.load_jpeg(photograph, inline=True)
                picture.set_matrix(pdfium.PdfMatrix().scale(300, 200).translate(150, 80))
                page.insert_obj(picture)
            page.gen_content()
            page.close()
        document.save(output := io.BytesIO())
    return output.getvalue()


def _import(data: bytes) -> tuple[Any, Any, list[float]]:
    """The reading, its teacher's account, and the times at which the job reported its progress."""
    from django.contrib.auth import get_user_model
    from django.core.files.uploadedfile import SimpleUploadedFile

    from highlights.kinds import IMPORT_READING
    from highlights.readings.importing import start_upload
    from peerlight.courses.course.saving import start_course
    from peerlight.courses.models import Course
    from peerlight.formats.documents.pdf_model import PdfChoice
    from peerlight.jobs.models import Job
    from peerlight.jobs.running import run_waiting_jobs

    teacher, reports, store = get_user_model().objects.create_user("teacher"), [], Job.report

    def timed(job: Job, share: float) -> None:
        reports.append(time.perf_counter())
        store(job, share)

    course = start_course(Course(title="Physics"), teacher).course
    start_upload(course, SimpleUploadedFile("book.pdf", data), pdf_choice=PdfChoice(depth=0))
    with patch.object(Job, "report", timed):
        run_waiting_jobs([IMPORT_READING.name])
    return course.readings.get(), teacher, reports


def _open(program: str, reading: Any, user: Any) -> list[float]:
    """Each time in a new browser profile, so with nothing cached. The server has answered once before."""
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.test import Client
    from django.test.testcases import LiveServerThread
    from playwright.sync_api import sync_playwright

    client, server, times = Client(), LiveServerThread("localhost", StaticFilesHandler), []
    client.force_login(user)
    server.daemon = True
    server.start()
    server.is_ready.wait()
    site = f"http://localhost:{server.port}"
    cookie: Any = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": site}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for number in (1, *OPENED_AT):
            with browser.new_context() as context:
                context.add_cookies([cookie])
                page, start = context.new_page(), time.perf_counter()
                page.goto(f"{site}{reading.get_absolute_url()}#page-{number}", wait_until="commit")
                page.wait_for_function(IS_READY, arg=number)
                times.append(time.perf_counter() - start)
    server.terminate()
    return times[1:]

"""Every page, endpoint, job and command, on three sizes of simulated course. docs/speed.md has the method."""

import gc
import logging
import re
from pathlib import Path

from benchmarks.courses import start_site, temporary_site
from benchmarks.report import Report

LIMIT_SECONDS = 12


def run(
    report: Report,
    *,
    only: str = "",
    size: list[str] | None = None,
    data: Path | None = None,
    limit: float = LIMIT_SECONDS,
    cpu: bool = False,
) -> None:
    if data:
        start_site(data.resolve())
    else:
        temporary_site()
    # These import models, which needs the site.
    from django.conf import settings

    from benchmarks.interfaces import commands, jobs, pages
    from benchmarks.interfaces.scene import Scene
    from benchmarks.interfaces.school import SIZES
    from benchmarks.interfaces.stopwatch import Stopwatch
    from benchmarks.interfaces.verdicts import Operation, publish
    from settings.mail import mail_settings

    for name, value in mail_settings("dummymail://").items():
        setattr(settings, name, value)
    settings.PEERLIGHT_SENDS_MAIL, settings.PEERLIGHT_URL = True, "http://localhost"
    settings.PEERLIGHT_WRITES_PER_MINUTE = 10**6
    # Trying each URL as each role meets many a 404.
    logging.disable(logging.WARNING)
    stopwatch, is_wanted, operations = Stopwatch(limit, cpu), re.compile(only).search, dict[str, Operation]()
    for each in (each for each in SIZES if not size or each.name in size):
        report.progress(f"Simulating {each.students:,} students and {each.questions} questions")
        scene = Scene(each)
        for part in (pages, jobs, commands):
            report.progress(f"Timing the {part.__name__.rpartition('.')[2]}")
            # A web process has no torch in it for the garbage collector to walk through.
            gc.collect()
            gc.freeze()
            for timing in part.timings(scene, stopwatch, is_wanted):
                operations.setdefault(timing.name, Operation(timing.name)).timings[each] = timing
                if timing.seconds > 0.5 or timing.fault:
                    report.progress(f"  {timing.name}: {timing.fault or f'{timing.seconds:.1f} s'}")
    publish(report, list(operations.values()))

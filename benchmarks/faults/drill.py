"""The site on PostgreSQL, Redis and Celery takes each injury in turn, while students work and an LMS awaits grades."""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from benchmarks.faults.injuries import INJURIES, Scene
from benchmarks.faults.school import School, Write, stored_writes
from benchmarks.load.stacks import RUNNING, analyse
from benchmarks.report import Report
from highlights.model.pooled import PooledModel
from peerlight.courses.grading.grades import grade_assignment
from peerlight.jobs.models import Job, StoredModel
from tests import servers
from tests.peerlight.lti.lms import Lms
from tests.site_contents import contents, evaluate_in
from tmpi_curation.models import Pool

PATIENCE_SECONDS = 180


def run(report: Report, *chosen: str) -> None:
    # Loading the encoder again after each kill would only lengthen the drill.
    os.environ["PEERLIGHT_ENCODER"] = ""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback((lms := Lms()).stop)
        school, log = School(lms), stack.enter_context((folder / "log").open("w"))
        analyse()
        with servers.site_server(dict(os.environ), stderr=log) as site:
            servers.wait_for(lambda: _has_caught_up(timezone.now()), "the first training")
            school.open(site.url)
            rows = [_endure(report, Scene(site, school), name) for name in chosen or INJURIES]
            report.table("Faults under a simulated load", ["Fault", "Requests", "Failed", "Jobs caught up in"], rows)
            before_backup = list(school.acknowledged)
            servers.manage(dict(os.environ), "backup", str(folder / "running.zip"))
            school.close()
            _check_writes(report, school)
            _check_grades(report, school, lms)
            _check_jobs(report)
        logged = Path(log.name).read_text()
        quoted = sum(
            content.partition(" ")[2] in logged for kind, _, content in school.acknowledged if kind == "answer"
        )
        report.check(f"Students' texts in {len(logged.splitlines()):,} lines of log", str(quoted), "none", not quoted)
        _check_restores(report, folder, before_backup)


def _endure(report: Report, scene: Scene, name: str) -> list[object]:
    injury, school = INJURIES[name], scene.school
    report.progress(f"{injury.title}...")
    school.carry_on(2)
    first = len(school.outcomes)
    lifted = injury.inflict(scene)
    ranked = Pool.objects.filter(question=school.question, as_of__gt=lifted)
    seconds = _seconds_until(lambda: ranked.exists() and _has_caught_up(lifted))
    school.carry_on(1)
    outcomes = school.outcomes[first:]
    if injury.spares_students:
        value = f"{outcomes.count(False)} of {len(outcomes):,}"
        report.check(f"{injury.title}: failed requests", value, "none", bool(outcomes) and all(outcomes))
    report.check(f"{injury.title}: jobs catch up", f"in {seconds:.0f} s", "unaided", seconds < PATIENCE_SECONDS)
    return [injury.title, len(outcomes), outcomes.count(False), f"{seconds:.0f} s"]


def _has_caught_up(moment: datetime) -> bool:
    """Whatever was wanted by then has had a good run since, whether it waited, died or failed."""
    done = Job.objects.filter(state=Job.State.DONE)
    made_good = done.filter(kind=OuterRef("kind"), scope=OuterRef("scope"), started_at__gte=OuterRef("created_at"))
    return not Job.objects.filter(~Exists(made_good), run_after__lte=moment).exclude(state=Job.State.DONE).exists()


def _seconds_until(condition: Callable[[], object]) -> float:
    started = time.monotonic()
    try:
        servers.wait_for(condition, "the site to catch up", PATIENCE_SECONDS, step=0.5)
    except TimeoutError:
        return float("inf")
    return time.monotonic() - started


def _check_writes(report: Report, school: School) -> None:
    stored, acknowledged = stored_writes(), Counter(school.acknowledged)
    for kind in ("answer", "vote", "highlight"):
        ours, theirs = (Counter(w for w in writes.elements() if w[0] == kind) for writes in (acknowledged, stored))
        value = f"{(ours - theirs).total()} lost and {(theirs - ours).total()} extra, of {ours.total():,}"
        report.check(f"Acknowledged {kind}s", value, "each stored exactly once", bool(ours) and ours == theirs)


def _check_grades(report: Report, school: School, lms: Lms) -> None:
    voters = [member for kind, member, _ in school.acknowledged if kind == "vote"]
    grades = grade_assignment(school.activity.assignment, voters)

    def delivered() -> int:
        return sum(abs(lms.gradebook.get(("1", f"s{m}"), -1) - grades[m].percent) < 0.01 for m in voters)

    _seconds_until(lambda: delivered() == len(voters))
    report.check("Right grades in the LMS", f"{delivered():,} of {len(voters):,}", "all", delivered() == len(voters))


def _check_jobs(report: Report) -> None:
    closed = timezone.now()
    seconds = _seconds_until(lambda: _has_caught_up(closed))
    report.check("The last jobs", f"done in {seconds:.0f} s", "none left owing", seconds < PATIENCE_SECONDS)
    report.progress(f"All {len([PooledModel.from_bytes(m.read()) for m in StoredModel.objects.all()])} models load.")


def _check_restores(report: Report, folder: Path, before_backup: list[Write]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE restored")
    started = time.monotonic()
    servers.manage(dict(os.environ), "backup", str(folder / "stopped.zip"))
    report.progress(f"The backup took {time.monotonic() - started:.0f} s.")
    original, url = contents(), RUNNING["DATABASE_URL"].url.rpartition("/")[0]
    for name, variables in {"PostgreSQL": {"DATABASE_URL": f"{url}/restored"}, "SQLite": {}}.items():
        elsewhere = servers.site_environment(folder / name, **variables)
        servers.manage(elsewhere, "restore", str(folder / "stopped.zip"))
        differing = sorted({key for key, _ in original.items() ^ evaluate_in(elsewhere, "contents()").items()})
        value = f"{len(differing)} of {len(original)} tables and files differ {differing or ''}".strip()
        report.check(f"A backup restored to {name}", value, "none", not differing)
    servers.manage(elsewhere, "restore", "--replace", str(folder / "running.zip"))
    listing = f"list(import_string('{School.__module__}.stored_writes')())"
    lost = set(before_backup) - set(map(tuple, evaluate_in(elsewhere, listing)))
    report.check("A backup made under load", f"lacks {len(lost)} of {len(before_backup):,} writes", "none", not lost)

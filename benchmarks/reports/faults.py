"""Whether the briefing finds a wrong key and a misleading explanation that were planted in simulated classes."""

from collections import Counter

from benchmarks.courses import build_course
from benchmarks.report import Report
from tmpi_curation.insight.counts import WarningSign
from tmpi_curation.reports.briefing.contents import Topic, brief
from tmpi_curation.reports.watching import rebuild_reports

QUESTIONS = 20
WRONG_KEYS, MISLEADING = (3, 14), (6, 17)
SEEDS = range(200, 205)
SIZES = (30, 60, 200, 600)
JUDGED_SIZE = 600
ALARMS = {WarningSign.WRONG_KEY, WarningSign.MISLED, WarningSign.HARM}
MAX_FALSE_ALARMS = 0.05


def run(report: Report) -> None:
    results = {students: sum((_trial(students, seed) for seed in SEEDS), Counter[str]()) for students in SIZES}
    planted, clean = len(WRONG_KEYS) * len(SEEDS), (QUESTIONS - len(WRONG_KEYS) - len(MISLEADING)) * len(SEEDS)
    report.table(
        f"Planted faults, in {len(SEEDS)} simulated courses of {QUESTIONS} questions at each size",
        ["Students", "Wrong keys found", "Misleading explanations found", "Clean questions with an alarm"],
        (
            [
                students,
                f"{found['keys']} of {planted}",
                f"{found['misleading']} of {planted}",
                f"{found['false']} of {clean}",
            ]
            for students, found in results.items()
        ),
    )
    for name, measure in [("keys", "Planted wrong keys"), ("misleading", "Planted misleading explanations")]:
        found = results[JUDGED_SIZE][name]
        report.check(f"{measure}, {JUDGED_SIZE} students", f"{found} of {planted} found", "all", found == planted)
    worst = max(each["false"] for each in results.values()) / clean
    report.check("False alarms, at the worst size", f"{worst:.1%}", "at most 5%", worst <= MAX_FALSE_ALARMS)


def _trial(students: int, seed: int) -> Counter[str]:
    built = build_course(students, QUESTIONS, wrong_keys=WRONG_KEYS, misleading=MISLEADING, seed=seed)
    rebuild_reports(built.course)
    topics = {topic.activity.pk: topic for assignment in built.assignments for topic in brief(assignment).topics}
    found = Counter[str]()
    for number, activity in enumerate(built.activities):
        topic = topics[activity.pk]
        if number in WRONG_KEYS:
            found["keys"] += WarningSign.WRONG_KEY in topic.warning_signs
        elif number in MISLEADING:
            found["misleading"] += _names(topic, built.misleading.get(number))
        else:
            found["false"] += not ALARMS.isdisjoint(topic.warning_signs)
    return found


def _names(topic: Topic, explanation_id: int | None) -> bool:
    """It must raise the alarm, and quote that very explanation first."""
    quoted = [each.quote.pk for each in topic.arguments.to_wrong] if topic.arguments else []
    return WarningSign.MISLED in topic.warning_signs and quoted[:1] == [explanation_id]

"""The cells of the large tables. A template for each of thousands of cells would take most of a second."""

from collections.abc import Iterable, Sequence

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from peerlight.courses.availability.deadlines import Window
from peerlight.courses.grading.gradebook import Gradebook, Line
from peerlight.courses.grading.grades import Grade, Outcome
from peerlight.courses.models import Assignment
from peerlight.formats.numbers import whole_percent

ATTEMPTS_PER_PAGE = 5000


def page_size(book: Gradebook) -> int:
    """Fewer students on a page where there are many activities, so that a page costs about the same in any course."""
    activities = sum(len(own) for own in book.activities.values())
    return min(max(ATTEMPTS_PER_PAGE // (activities or 1), 10), 50)


def _url_without_last_id(name: str, *args: int) -> str:
    return reverse(f"peerlight:{name}", args=[*args, 0]).removesuffix("0/")


class OutcomeCells:
    """Each look of a cell is rendered once. Only ids and what a template has escaped are joined here."""

    def __init__(self, course_id: int) -> None:
        self._url = _url_without_last_id("attempt", course_id)
        self._looks: dict[object, str] = {}

    def row(self, outcomes: Iterable[Outcome | None]) -> SafeString:
        return mark_safe("".join(f"<td>{self._cell(outcome)}</td>" for outcome in outcomes))

    def _cell(self, outcome: Outcome | None) -> str:
        look = outcome and outcome[:-1]
        if look not in self._looks:
            self._looks[look] = render_to_string("peerlight/grading/outcome.html", {"outcome": outcome}).strip()
        return f'<a href="{self._url}{outcome.attempt_id}/">{self._looks[look]}</a>' if outcome else self._looks[look]


class GradeCells:
    """The same, for one grade per assignment."""

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self._urls = [_url_without_last_id("student_grade", each.course_id, each.pk) for each in assignments]
        self._looks: dict[object, str] = {}

    def row(self, line: Line) -> SafeString:
        cells = (
            f'<td class="number"><a href="{url}{line.student.pk}/">{self._look(line, grade, window)}</a></td>'
            for url, (grade, window) in zip(self._urls, line.grades, strict=True)
        )
        return mark_safe("".join(cells))

    def _look(self, line: Line, grade: Grade, window: Window) -> str:
        facts = grade_cell(line, grade, window)
        if (look := tuple(facts.values())) not in self._looks:
            self._looks[look] = render_to_string("peerlight/grading/cell.html", facts).strip()
        return self._looks[look]


def grade_cell(line: Line, grade: Grade, window: Window) -> dict[str, object]:
    return {
        "percent": whole_percent(grade.percent, 100) if grade.is_worth_showing(window) else None,
        "is_unfinished": grade.finished < grade.size and not grade.is_adjusted and not window.has_closed,
        "is_excused": grade.is_excused,
        "is_overridden": grade.override is not None,
        "is_dropped": window.assignment.pk in line.total.dropped,
        "is_late": grade.is_late,
        "follows_key": grade.follows_key,
    }

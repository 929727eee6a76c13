from typing import Any

from django.http import HttpRequest, HttpResponseBase

from peerlight.courses.models import Member
from peerlight.courses.web.access import STAFF, course_view
from peerlight.courses.web.paging import page_of
from tmpi_curation.reports.course import tables
from tmpi_curation.reports.course.filters import StudentFilter
from tmpi_curation.reports.course.progress import progress_of
from tmpi_curation.reports.course.quality import review_questions
from tmpi_curation.reports.course.students import get_student, history_of, reason_for
from tmpi_curation.reports.filters import SectionFilter
from tmpi_curation.reports.pages import stored_report


@course_view(STAFF)
def question_quality(request: HttpRequest, member: Member) -> HttpResponseBase:
    rows = review_questions(member.course)
    return stored_report(request, member, "quality", {"page": page_of(request, rows)}, quality=tables.quality(rows))


@course_view(STAFF)
def course_progress(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = SectionFilter(request.GET, member.course)
    progress = progress_of(member.course, form.chosen_section)
    context = {"form": form, "progress": progress}
    return stored_report(
        request, member, "progress", context, weeks=tables.weeks(progress), sections=tables.sections(progress)
    )


@course_view(STAFF)
def student_reports(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = StudentFilter(request.GET, member.course)
    page = page_of(request, form.students(), 50)
    rows = [(student, [reason_for(habit) for habit in student.found_habits]) for student in page]
    context = {"form": form, "page": page, "rows": rows}
    return stored_report(request, member, "students", context, students=tables.students(form.students()))


@course_view(STAFF)
def student_history(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    student: Any = get_student(member.course, member_id)
    entries = history_of(student, member)
    context = {"student": student, "reasons": [reason_for(habit) for habit in student.found_habits], "entries": entries}
    return stored_report(request, member, "student", context, history=tables.history(entries))

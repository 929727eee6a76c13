from django.http import HttpRequest

from peerlight.courses.models import Assignment, Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.credit.earning import Status, needs_explanation, status_of
from tmpi_curation.credit.rulings import basis_of_credit, in_question


def credit_notice(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    status = status_of(attempt)
    return render_panel(request, "peerlight/credit/notice.html", status=status, attempt=attempt) if status else ""


def credit_link(request: HttpRequest, member: Member, assignment: Assignment) -> str:
    if not assignment.requires_explanation or not in_question(member, assignment.pk).exists():
        return ""
    return render_panel(request, "peerlight/credit/link.html", assignment=assignment)


def credit_detail(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    if not needs_explanation(attempt.activity) or not hasattr(attempt, "explanation"):
        return ""
    values = {"attempt": attempt, "status": Status(attempt), "basis": basis_of_credit(attempt)}
    may_rule = member.is_teacher and not (attempt.activity.is_removed or attempt.activity.assignment.is_archived)
    return render_panel(request, "peerlight/credit/detail.html", may_rule=may_rule, **values)

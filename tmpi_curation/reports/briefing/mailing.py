"""The briefing by mail. It holds figures and a link, since names and students' words stay on the server."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from peerlight.courses.mail import outbox
from peerlight.courses.models import Assignment
from peerlight.jobs.models import Job
from tmpi_curation.models.reports import BriefingMailing
from tmpi_curation.reports.briefing.contents import brief
from tmpi_curation.reports.briefing.subscriptions import STILL_WANTED, assignments_to_mail, waiting_for
from tmpi_curation.reports.course.counting import count_course


def mail_briefing(job: Job) -> None:
    assignment = assignments_to_mail().filter(pk=job.scope).select_related("course").first()
    if assignment is not None:
        count_course(assignment.course, job.report)
        with translation.override(assignment.course.language):
            _mail(assignment)
        job.report(1, assignment.title)


def _mail(assignment: Assignment) -> None:
    subject = _("Briefing: %(assignment)s (%(course)s)") % {"assignment": assignment, "course": assignment.course}
    url = outbox.absolute(reverse("peerlight:briefing", args=[assignment.course_id, assignment.pk]))
    context = {"briefing": brief(assignment), "url": url}
    useless_after = timezone.now() + STILL_WANTED
    with timezone.override(assignment.course.zone), transaction.atomic():
        for member in waiting_for(assignment).select_related("user"):
            BriefingMailing.objects.create(assignment=assignment, member=member)
            if address := outbox.account_email(member.user):
                template = "peerlight/reports/mail.txt"
                outbox.send(address, subject, template, context, recipient=member, useless_after=useless_after)

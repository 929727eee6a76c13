from django.db import models
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Assignment, Course, Member
from peerlight.courses.models.courses import new_token
from peerlight.lti.models.platforms import MAX_ID, MAX_URL, Platform


class LmsCourse(models.Model):
    """Made together with its course, by the first launch."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="lms")
    platform = models.ForeignKey(Platform, models.PROTECT, related_name="courses")
    context_id = models.CharField(max_length=MAX_ID)
    columns_url = models.CharField(max_length=MAX_URL, blank=True)
    grade_scopes = models.JSONField(default=list, blank=True)
    roster_url = models.CharField(max_length=MAX_URL, blank=True)
    roster_checked_at = models.DateTimeField(null=True, blank=True)
    roster_error = models.CharField(max_length=500, blank=True)

    class Meta:
        verbose_name = _("LMS course")
        constraints = [models.UniqueConstraint(fields=["platform", "context_id"], name="peerlight_one_lms_course")]

    def __str__(self) -> str:
        return str(self.course)

    def placement_for(self, assignment: Assignment | None) -> "Placement":
        """Made if need be. None stands for the course's page."""
        return self.placements.filter(assignment=assignment).first() or self.placements.create(assignment=assignment)


class LmsMember(models.Model):
    """Who a member is in the LMS. They have no account here, so a launch can never become one."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="lms")
    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="people")
    subject = models.CharField(max_length=MAX_ID, db_index=True)
    launched_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("LMS member")
        constraints = [models.UniqueConstraint(fields=["lms_course", "subject"], name="peerlight_one_lms_member")]

    def __str__(self) -> str:
        return str(self.member)


class Visit(models.Model):
    """One launch's stay in one course. Its key is part of every URL, so tabs and embeds never share it."""

    key_digest = models.CharField(max_length=64, unique=True, editable=False)
    person = models.ForeignKey(LmsMember, models.CASCADE)
    has_cookie = models.BooleanField()
    # Stands in for the session.
    data = models.JSONField(editable=False)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Visit {self.pk}"


class Placement(models.Model):
    """What a link leads to: an assignment or, with none, the course's page. A copy keeps its original's token."""

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="placements")
    token = models.CharField(max_length=40, default=new_token, db_index=True)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="lms_placements")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lms_course", "token"], name="peerlight_one_placement")]

    def __str__(self) -> str:
        return str(self.assignment or self.lms_course)


class Link(models.Model):
    """A link that was made in the LMS without deep linking, and that a teacher then pointed at something."""

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="links")
    resource_link_id = models.CharField(max_length=MAX_ID, db_index=True)
    placement = models.ForeignKey(Placement, models.CASCADE, related_name="links")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lms_course", "resource_link_id"], name="peerlight_one_link")]

    def __str__(self) -> str:
        return self.resource_link_id


class CourseCopy(models.Model):
    """Whether one course may copy what its links name from another, and what it has copied so far."""

    source = models.ForeignKey(LmsCourse, models.CASCADE, related_name="copies")
    target = models.ForeignKey(LmsCourse, models.CASCADE, related_name="origins")
    is_allowed = models.BooleanField(null=True, help_text=_("Empty until someone decides."))
    # The copies' ids by their originals' ids.
    assignments = models.JSONField(default=dict)
    questions = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = _("course copies")
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="peerlight_one_course_copy")]

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"

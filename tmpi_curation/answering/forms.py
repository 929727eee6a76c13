from typing import Any, ClassVar, cast

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from peerlight.courses.assignments.answer_forms import confidence_field
from peerlight.courses.models import Course
from peerlight.courses.web.forms import Form, LongText, ModelForm
from peerlight.courses.writes.basis_forms import Based
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import CourseRanking
from tmpi_curation.models.records import MAX_EXPLANATION
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.ranking.showing.selection import POLICIES


class _BlankOnce(forms.BoundField):
    """A whole class gets the same blank fields, and drawing them was a third of their first page."""

    drawn: ClassVar[dict[tuple[str, str, str], SafeString]] = {}

    def as_field_group(self) -> SafeString:
        if not cast(DraftForm, self.form).is_blank:
            return super().as_field_group()
        if (key := (self.name, str(self.label), get_language())) not in self.drawn:
            self.drawn[key] = super().as_field_group()
        return self.drawn[key]


class DraftForm(Form):
    bound_field_class = _BlankOnce

    choice = forms.IntegerField(required=False)
    text = LongText(
        label=_("Explain why"),
        required=False,
        max_length=MAX_EXPLANATION,
        preview="plain",
        help_text=_(
            "A sentence or two that would convince a classmate. Put maths between dollar signs, as in $a = F/m$."
        ),
    )
    confidence = confidence_field()
    is_shared = forms.BooleanField(label=_("Classmates may read this, without my name"), required=False, initial=True)

    @property
    def is_blank(self) -> bool:
        return not self.is_bound and not self.initial


class AnswerForm(DraftForm):
    choice = forms.IntegerField(min_value=0, max_value=2**63 - 1, error_messages={"required": _("Choose an answer.")})
    version = forms.IntegerField()


class RewriteForm(Form):
    rewritten_text = LongText(
        label=_("Your explanation, as you would put it now"),
        required=False,
        max_length=MAX_EXPLANATION,
        preview="plain",
    )


class VoteForm(RewriteForm):
    pick = forms.RegexField(
        r"^(own|[0-9]{1,3})$",
        error_messages=dict.fromkeys(
            ["required", "invalid"], _("Pick the most convincing explanation, or stick to your own.")
        ),
    )

    def clean_pick(self) -> int | None:
        return None if self.cleaned_data["pick"] == "own" else int(self.cleaned_data["pick"])


class RankingSettingsForm(Based, ModelForm):
    heading = _("Peer instruction")
    policy = forms.ChoiceField(
        label=_("Which explanations students see"), choices=[(name, _(title)) for name, title in POLICIES.items()]
    )
    method = forms.ChoiceField(
        label=_("How votes become a ranking"),
        choices=[(name, _(method.title)) for name, method in METHODS.items()],
        help_text=_("The others are there for research. None of them affects grades."),
    )

    class Meta:
        model = CourseRanking
        fields = ["policy", "method"]

    @classmethod
    def for_course(cls, course: Course, data: Any) -> "RankingSettingsForm":
        return cls(data, instance=CourseRanking.of(course.pk))

    def save(self, commit: bool = True) -> CourseRanking:
        if self.has_changed():
            CourseRanking.objects.update_or_create(course_id=self.instance.course_id, defaults=self.cleaned_data)
            enqueue(REFIT_COURSE, self.instance.course_id)
        return self.instance

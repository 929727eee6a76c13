from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Course
from peerlight.courses.web.forms import ModelForm
from peerlight.courses.writes.basis_forms import Based
from tmpi_curation.models import CourseRanking
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.ranking.showing.shortlist import POLICIES
from tmpi_curation.selection.choosing import choose_ranking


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
    def for_course(cls, course: Course, data: QueryDict | None) -> "RankingSettingsForm":
        return cls(data, instance=CourseRanking.of(course.pk))

    def save(self, commit: bool = True) -> CourseRanking:
        if self.has_changed():
            choose_ranking(self.instance.course_id, self.cleaned_data)
        return self.instance

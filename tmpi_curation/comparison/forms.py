from django import forms
from django.utils.translation import gettext_lazy as _

from peerlight.courses.web.forms import Form
from tmpi_curation.comparison.wording import NAMES
from tmpi_curation.ranking.showing.shortlist import CONVINCING, TEACHING


class StartForm(Form):
    first_policy = forms.ChoiceField(label=_("One way"), choices=list(NAMES.items()), initial=TEACHING)
    second_policy = forms.ChoiceField(label=_("The other"), choices=list(NAMES.items()), initial=CONVINCING)

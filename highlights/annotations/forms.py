from django import forms

from peerlight.courses.web.forms import Form


class RemovalForm(Form):
    reading = forms.IntegerField(min_value=0, max_value=2**63 - 1)
    key = forms.UUIDField()

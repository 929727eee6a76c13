from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates


class Renderer(DjangoTemplates):
    form_template_name = "peerlight/forms/form.html"
    field_template_name = "peerlight/forms/field.html"


class Styled:
    """Our own field markup, without touching a host project's FORM_RENDERER."""

    default_renderer: Any = Renderer()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": ""} | kwargs)


class Form(Styled, forms.Form):
    pass


class ModelForm(Styled, forms.ModelForm):
    pass


class DefaultingForm(ModelForm):
    """Each field in `optional` keeps its value if the request leaves it out, and takes its default if left blank."""

    optional: tuple[str, ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.optional:
            self.fields[name].required = False

    def clean(self) -> dict[str, Any] | None:
        for name in self.optional:
            if name in self.cleaned_data and self.cleaned_data[name] in (None, ""):
                default = self.instance._meta.get_field(name).get_default()
                self.cleaned_data[name] = default if name in self.data else self.initial[name]
        return super().clean()


class LongText(forms.CharField):
    """Browsers send a line break as two characters; stored text has one."""

    def __init__(self, *, rows: int = 4, preview: str = "", **kwargs: Any) -> None:
        attributes: dict[str, Any] = {"rows": rows} | ({"data-preview": preview} if preview else {})
        super().__init__(widget=forms.Textarea(attributes), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def local_time_input() -> forms.DateTimeInput:
    return forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from peerlight.courses.writes.basis import basis_of, compare


class Based(forms.BaseForm):
    """Keeps an older page from undoing newer work. List it first among a form's bases.

    The form's initial values must be the stored ones, also when it is bound. `{{ form }}` draws what it needs; a page
    that draws fields one by one includes peerlight/forms/basis.html.
    """

    # False where the fields only make sense together, so that any newer value is a conflict.
    merges = True
    # The label and newer value of each field that both sides changed.
    conflicts: tuple[tuple[str, str], ...] = ()

    @property
    def basis(self) -> str:
        return basis_of(self._stored())

    def full_clean(self) -> None:
        stored = self._stored()
        clashing = self._take_newer(stored) if isinstance(self.data, QueryDict) else []
        super().full_clean()
        self.conflicts = tuple((str(self[name].label), _in_words(self.fields[name], stored[name])) for name in clashing)
        for name in clashing:
            self.add_error(name, _("This was changed elsewhere. The newer value is shown above."))

    def _take_newer(self, stored: dict[str, list[str]]) -> list[str]:
        """Puts newer values into the fields that this page left alone, and names those that it changed too."""
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        sent = {
            name: _as_text(self.fields[name], self[name].data)
            for name in stored
            if not self.fields[name].widget.value_omitted_from_data(data, self.files, self.add_prefix(name))
        }
        # Several forms can share a page's one <form>.
        untouched, clashing = compare(",".join(data.getlist(self.add_prefix("basis"))), sent, stored)
        if not self.merges:
            return untouched + clashing
        for name in untouched:
            data.setlist(self.add_prefix(name), stored[name])
        self.data = data
        return clashing

    def _stored(self) -> dict[str, list[str]]:
        return {
            name: _as_text(field, field.prepare_value(self[name].initial))
            for name, field in self.fields.items()
            if not (field.disabled or field.widget.is_hidden or isinstance(field, forms.FileField))
        }


def _as_text(field: forms.Field, value: Any) -> list[str]:
    """What a browser sends for it. Comparing that, and not parsed values, is safe from rounding and time zones."""
    if isinstance(field.widget, forms.CheckboxInput):
        return ["on"] if value else []
    shown: Any = field.widget.format_value(value)
    texts = (str(each).replace("\r\n", "\n").strip() for each in (shown if isinstance(shown, list) else [shown or ""]))
    return sorted(filter(None, texts))


def _in_words(field: forms.Field, texts: list[str]) -> str:
    if isinstance(field.widget, forms.CheckboxInput):
        return _("Ticked") if texts else _("Not ticked")
    if isinstance(field, forms.DateTimeField):
        return "".join(texts).replace("T", " ")
    labels = {str(value): str(label) for value, label in getattr(field.widget, "choices", ())}
    return ", ".join(labels.get(text, text) for text in texts)

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import FileExtensionValidator
from django.utils.translation import gettext_lazy as _

from peerlight.courses.web.forms import Form, LongText, ModelForm
from peerlight.courses.writes.basis_forms import Based
from peerlight.formats.text import decode
from tmpi_curation.models import TrainingSettings

# Within Django's default limit on a form's size, at up to four bytes a character.
MAX_PASTED = 500_000
MAX_FILE_MEGABYTES = 10


class TrainingSettingsForm(Based, ModelForm):
    class Meta:
        model = TrainingSettings
        fields = ["fine_tuning_minutes", "bert", "style_encoder"]


class ReferenceTextForm(Form):
    name = forms.CharField(
        label=_("Name"), max_length=80, help_text=_("Such as “Chapter 4”. Using a name again replaces that text.")
    )
    text = LongText(label=_("Paste the text"), required=False, rows=8, max_length=MAX_PASTED)
    file = forms.FileField(
        label=_("Or choose a text file"),
        required=False,
        validators=[FileExtensionValidator(["txt", "md"])],
        widget=forms.FileInput({"accept": ".txt,.md"}),
        help_text=_("For a PDF, Word or EPUB file, add it to the course as a reading."),
    )

    def clean_file(self) -> str:
        file: UploadedFile | None = self.cleaned_data["file"]
        if file is None:
            return ""
        if (file.size or 0) > MAX_FILE_MEGABYTES * 2**20:
            raise forms.ValidationError(_("A file can have up to %(size)s MB.") % {"size": MAX_FILE_MEGABYTES})
        text = decode(file.read())
        if "\0" in text:
            raise forms.ValidationError(_("This is not a plain text file. Save it as UTF-8 text and try again."))
        return text

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        fields["text"] = f"{fields.get('text', '')}\n\n{fields.get('file', '')}".strip()
        if not fields["text"] and not self.errors:
            self.add_error("text", _("Paste some text, or choose a file."))
        return fields

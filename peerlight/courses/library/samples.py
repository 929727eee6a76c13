"""Sample explanations from a class that used myDALITE."""

from dataclasses import replace

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.events import sample_screen_sought, samples_imported
from peerlight.courses.library.imports import check_upload
from peerlight.courses.models import Question
from peerlight.courses.questions.saving import draft_of, save_question
from peerlight.formats.banks.mydalite import best_rationales


def suggest_samples(question: Question, upload: UploadedFile) -> dict[int, list[str]]:
    """By choice id, and only those that pass screening. The file is not kept."""
    check_upload(upload)
    options, screens = question.version.options, sample_screen_sought.send(question)
    best = best_rationales(
        upload.name or "", upload.read(), len(options), lambda text: all(passes(text) for passes in screens)
    )
    return dict(zip(options, best, strict=True))


@transaction.atomic
def add_samples(question: Question, samples: dict[int, list[str]]) -> int:
    """Returns how many were new."""
    if any(texts and choice not in question.version.options for choice, texts in samples.items()):
        raise Refusal(_("This question's choices have just been edited, so nothing was added. Upload the file again."))
    draft = draft_of(question)
    choices = [
        replace(choice, samples=list(dict.fromkeys([*choice.samples, *samples.get(choice.id or 0, ())])))
        for choice in draft.choices
    ]
    saved = save_question(question, replace(draft, choices=choices))
    added = [text for new, old in zip(choices, draft.choices, strict=True) for text in {*new.samples} - {*old.samples}]
    samples_imported.send(saved, added)
    return len(added)

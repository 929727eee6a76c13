"""A question that is not, or not yet, one of the course's own, ready for parts/preview.html."""

from string import ascii_uppercase

from django.utils.safestring import SafeString, mark_safe

from peerlight.courses.questions.saving import QuestionDraft
from peerlight.formats.markup import locate_images, render_markdown


def preview_of(draft: QuestionDraft, images_url: str) -> dict[str, object]:
    def html(text: str) -> SafeString:
        return mark_safe(locate_images(render_markdown(text), images_url))

    lettered = zip(ascii_uppercase, [] if draft.is_open else draft.choices, strict=False)
    return {
        "draft": draft,
        "stem": html(draft.stem),
        "choices": [
            {"letter": letter, "html": html(each.text), "is_correct": each.is_correct} for letter, each in lettered
        ],
        "explanation": html(draft.expert_explanation),
        "samples": [sample for choice in draft.choices for sample in choice.samples],
    }

"""What the text models find, in words for students, teachers and admins."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tmpi_curation.text.hints import Hint, HintCode
from tmpi_curation.text.paper.availability import Group

_HINTS = {
    HintCode.KEY_TERMS: _("The most convincing explanations use words that yours does not: %(terms)s."),
    HintCode.SAY_MORE: _(
        "Spell out each step. The most convincing explanations have about %(words)s words, and yours has %(yours)s."
    ),
    HintCode.GIVE_REASON: _("Link your steps with “because” or “so”, as %(used)s of the %(of)s most convincing do."),
    HintCode.USE_EQUATION: _("Write the equation, as %(used)s of the %(of)s most convincing explanations do."),
    HintCode.USE_NUMBERS: _("Work with numbers, as %(used)s of the %(of)s most convincing explanations do."),
    HintCode.NAME_PRINCIPLE: _("Name the law or principle, as %(used)s of the %(of)s most convincing explanations do."),
    HintCode.GIVE_EXAMPLE: _("Give an example, as %(used)s of the %(of)s most convincing explanations do."),
    HintCode.CONTRAST: _("Contrast the possible cases, as %(used)s of the %(of)s most convincing explanations do."),
}
TRAITS = {
    HintCode.SAY_MORE: _("Typical length"),
    HintCode.GIVE_REASON: _("Gives a reason, with words such as “because”"),
    HintCode.USE_EQUATION: _("Has an equation"),
    HintCode.USE_NUMBERS: _("Uses numbers"),
    HintCode.NAME_PRINCIPLE: _("Names a law or principle"),
    HintCode.GIVE_EXAMPLE: _("Gives an example"),
    HintCode.CONTRAST: _("Contrasts cases, with words such as “but”"),
}
MODELS = {
    "starter": _("Starter model"),
    "default": _("Default model"),
    "length": _("Length alone"),
    "linear": _("Linear model"),
    "rf": _("Random forest"),
    "bert_q": _("Fine-tuned BERT"),
    "style": _("Style encoder"),
}
FEATURE_GROUPS = {
    Group.SYNTAX: _("Grammar: parts of speech, modal verbs and the shape of sentences"),
    Group.WORD_VECTORS: _("Word-vector similarity to the other explanations, the question and the expert's text"),
    Group.TEXTBOOK: _("Textbook keywords, and similarity to the textbook"),
}


def word_hint(hint: Hint) -> str:
    def quoted(terms: list[str]) -> str:
        return ", ".join(gettext("“%(term)s”") % {"term": term} for term in terms)

    values = {name: quoted(value) if isinstance(value, list) else value for name, value in hint.params.items()}
    return str(_HINTS[hint.code]) % values

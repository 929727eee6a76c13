from django import template

from tmpi_curation.moderation.decisions import basis_of_decision
from tmpi_curation.screening.verdicts import REASONS
from tmpi_curation.text.screening.reasons import Reason

register = template.Library()
register.filter(basis_of_decision)


@register.filter
def withheld_label(reason: str) -> object:
    return REASONS[Reason(reason)].label

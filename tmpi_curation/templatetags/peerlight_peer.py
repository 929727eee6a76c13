from django import template

from tmpi_curation.screening import REASONS
from tmpi_curation.text.screening.reasons import Reason

register = template.Library()


@register.filter
def withheld_label(reason: str) -> object:
    return REASONS[Reason(reason)].label

"""The credit in a teacher's export of answers."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from peerlight.courses.models import Attempt


def credit_column(attempts: QuerySet[Attempt]) -> dict[str, dict[int, object]]:
    """Empty where it was never in question."""
    labels = {value: str(label) for value, label in Attempt.Credit.choices}
    rows = attempts.filter(activity__assignment__requires_explanation=True).exclude(credit="")
    return {_("Credit for explaining"): {pk: labels[credit] for pk, credit in rows.values_list("pk", "credit")}}

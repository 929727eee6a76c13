"""Explanations and reviews in a teacher's export of answers."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from peerlight.courses.models import Attempt
from peerlight.courses.models.functions import UnixTime
from tmpi_curation.models import Explanation


def answer_columns(attempts: QuerySet[Attempt]) -> dict[str, dict[int, object]]:
    fields = ["pk", "attempt", "text", "rewritten_text", "is_shared", "standing__times_shown", "standing__times_chosen"]
    fields += ["review__chosen", "review__chosen__text", "review", "review__redrawn_at"]
    reviewing = UnixTime("review__voted_at") - UnixTime("review__drawn_at")
    headings = [_("Explanation"), _("Rewritten explanation"), _("Shared"), _("Times shown"), _("Times chosen")]
    headings += [_("Chosen explanation"), _("Seconds reviewing"), _("Sets shown")]
    kept_own, words = _("Stuck to their own"), {True: _("Yes"), False: _("No")}
    rows = Explanation.objects.filter(attempt__in=attempts).values_list(*fields, reviewing)
    cells = {}
    for pk, attempt, text, rewritten, is_shared, *times, chosen, chosen_text, review, redrawn_at, took in rows:
        vote, sets = kept_own if chosen == pk else chosen_text, bool(review) + bool(redrawn_at)
        cells[attempt] = (text, rewritten, words[is_shared], *times, vote, took and round(took), sets)
    return {heading: {pk: row[place] for pk, row in cells.items()} for place, heading in enumerate(headings)}

"""Taking an erased student's name out of what others wrote. The rest of each text stays as it was."""

import re
from functools import reduce
from operator import or_

from django.db.models import Q

from peerlight.courses.models import Member
from peerlight.courses.web.searching import holding
from tmpi_curation.models import Explanation
from tmpi_curation.models.moderation import Comment
from tmpi_curation.privacy.erasing import drop_derived
from tmpi_curation.screening.verdicts import question_words
from tmpi_curation.selection.reuse import holding_courses_of
from tmpi_curation.text.screening.names import REDACTED, redact_name
from tmpi_curation.text.screening.words import split_words


def redact_member(member: Member) -> None:
    """In the course's explanations, their copies in later terms, and teachers' comments."""
    account = member.user
    names = {member.name, getattr(account, "get_full_name", str)()} - {""}
    addresses = {member.email, getattr(account, "email", "")} - {"", None}
    others = tuple(member.course.members.exclude(pk=member.pk).values_list("name", flat=True))
    clues = {part for name in names for part in split_words(name) if len(part) > 1} | addresses

    def mentions(*fields: str) -> Q:
        return reduce(or_, (holding(clue, *fields) for clue in clues), Q(pk__in=[]))

    def redact(text: str, explanation: Explanation) -> str:
        stem, choices = question_words(explanation.question.version)
        asked = frozenset(split_words(" ".join([stem, *choices])))
        for address in addresses:
            text = re.sub(rf"(?<![\w.+-]){re.escape(address)}(?![\w-])", REDACTED, text, flags=re.IGNORECASE)
        for name in sorted(names):
            text = redact_name(text, name, others, asked)
        return text

    written = Explanation.objects.filter(author__course=member.course_id).exclude(author=member)
    redacted = {}
    for row in written.filter(mentions("text", "rewritten_text")).select_related("question__latest"):
        if (texts := (redact(row.text, row), redact(row.rewritten_text, row))) != (row.text, row.rewritten_text):
            redacted[row] = texts
    with holding_courses_of(redacted):
        drop_derived(redacted)
        for row, (text, rewritten_text) in redacted.items():
            Explanation.objects.filter(pk=row.pk).update(text=text, rewritten_text=rewritten_text)
    comments = Comment.objects.filter(mentions("text"), explanation__in=written)
    for comment in comments.select_related("explanation__question__latest"):
        Comment.objects.filter(pk=comment.pk).update(text=redact(comment.text, comment.explanation))

"""Finding people by part of a name, an email or a student ID, whatever the case and the accents.

SQLite and PostgreSQL fold case differently, and neither drops accents unaided. Both match a regular expression that
spells out each letter's forms, which also reaches a host's own user table.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache, reduce
from operator import or_

from django.contrib.auth import get_user_model
from django.db.models import Q

MAX_WORDS, MAX_LENGTH = 10, 254
_ACCENTS = "[\u0300-\u036f]*"
# What people type for these, which Unicode does not take apart.
_TYPED_AS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i", "\u2019": "'"}
)
# The alphabets that have case or accents all come before this.
_LAST_CHARACTER = 0x2100


def people_matching(query: str) -> Q:
    """A condition on members. Every word must occur, in the roster's details or in the account's email or username."""
    users = get_user_model()
    account = {users.USERNAME_FIELD, users.get_email_field_name()} & {field.name for field in users._meta.fields}
    return holding(query, "name", "email", "student_number", *(f"user__{name}" for name in sorted(account)))


def holding(query: str, *fields: str) -> Q:
    """Every word of the query occurs in one of the fields."""
    words = query[:MAX_LENGTH].replace("\0", "").replace(",", " ").split()[:MAX_WORDS]
    return Q(*(reduce(or_, (Q(**{f"{field}__regex": _pattern(word)}) for field in fields)) for word in words))


def _pattern(word: str) -> str:
    """Or the word as typed, for the rare letter that stands for several."""
    return "".join(map(_any_spelling, re.findall("ss|ae|oe|th|.", _plain(word)))) + "|" + re.escape(word)


def _any_spelling(letters: str) -> str:
    forms = _forms().get(letters)
    if len(letters) > 1:
        return f"(?:{''.join(map(_any_spelling, letters))}|[{forms}]{_ACCENTS})"
    return (f"[{re.escape(letters)}{forms}]" if forms else re.escape(letters)) + _ACCENTS


def _plain(text: str) -> str:
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_TYPED_AS)


@cache
def _forms() -> dict[str, str]:
    """By plain spelling, the other characters that have it."""
    forms: defaultdict[str, str] = defaultdict(str)
    for character in map(chr, range(_LAST_CHARACTER)):
        if (plain := _plain(character)) != character:
            forms[plain] += character
    return dict(forms)

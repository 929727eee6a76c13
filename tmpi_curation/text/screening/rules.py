"""The cheap rules. They read one text alone, so a web process can run them, as it does while a student types."""

from collections.abc import Sequence
from functools import lru_cache

from tmpi_curation.text.screening.conduct import is_abusive
from tmpi_curation.text.screening.contact import has_contact_details
from tmpi_curation.text.screening.copies import is_pasted
from tmpi_curation.text.screening.names import names_classmate
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.residue import has_chat_residue
from tmpi_curation.text.screening.substance import check_substance
from tmpi_curation.text.screening.words import LINK, split_words


def check_rules(text: str, question: str = "", choices: Sequence[str] = (), names: Sequence[str] = ()) -> Reason | None:
    """Why peers should not see `text`, or None. `names` are the full names of the people in the course.

    The first call in a process loads the dictionary, which takes under a second.
    """
    words = split_words(text)
    sources, question_words = _read_question(question, tuple(choices))
    if harm := check_conduct(text, question, choices):
        return harm
    if names_classmate(text, names, question_words):
        return Reason.CLASSMATE_NAME
    if has_chat_residue(text):
        return Reason.CHAT_RESIDUE
    if is_pasted(words, sources):
        return Reason.QUESTION_COPIED
    # A link is no reason in itself, and its letters would pass for mashed keys or maths.
    return check_substance(LINK.sub("see", text), question_words)


def check_conduct(text: str, question: str = "", choices: Sequence[str] = ()) -> Reason | None:
    """The rules that hold whoever wrote the text."""
    if is_abusive(text, split_words(text), "\n".join([question, *choices])):
        return Reason.ABUSIVE
    return Reason.CONTACT_DETAILS if has_contact_details(text) else None


@lru_cache(maxsize=256)
def _read_question(question: str, choices: tuple[str, ...]) -> tuple[list[list[str]], frozenset[str]]:
    sources = [split_words(source) for source in (question, *choices)]
    return sources, frozenset(word for source in sources for word in source)

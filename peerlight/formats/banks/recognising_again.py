"""A question's words without their formatting, by which one that an earlier version read less well is known again."""

import re
import unicodedata
from collections.abc import Sequence
from html import unescape

# In a literal wording whose explanation is not known.
ANY_EXPLANATION = "\ufffc"

_TAG = re.compile(r"(?<!\\)</?(?!img)[a-z]+(?: [^<>]*)?>")
_MARKS = re.compile(r"\\[()\[\]]|\[/?tex\]|[\s\\$*`<>]+")


def bare_wording(texts: Sequence[str]) -> str:
    """Of a stem, an explanation and the choices, in that order."""
    bare = [_MARKS.sub("", unicodedata.normalize("NFKC", unescape(_TAG.sub("", text)))) for text in texts]
    return "\0".join([*bare[:2], "".join(bare[2:])]).replace("−", "-")

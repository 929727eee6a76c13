"""A highlight's position as W3C Web Annotation selectors."""

from dataclasses import dataclass

from highlights.anchoring.text import Text

CONTEXT_LENGTH = 32


@dataclass(frozen=True)
class Selector:
    start: int
    end: int
    quote: str  # canonical text; `Text.readable(start, end)` gives the form to show
    prefix: str
    suffix: str

    def as_w3c(self) -> list[dict[str, str | int]]:
        return [
            {"type": "TextQuoteSelector", "exact": self.quote, "prefix": self.prefix, "suffix": self.suffix},
            {"type": "TextPositionSelector", "start": self.start, "end": self.end},
        ]


def select(text: Text, start: int, end: int) -> Selector:
    """The selector for a range, less the white space at its ends: a triple click stays out of the next paragraph.

    Raises ValueError where the range is outside the text or holds nothing.
    """
    content = text.content
    if not 0 <= start <= end <= len(content):
        raise ValueError("The selection is outside the text.")
    quote = content[start:end].lstrip()
    start, quote = end - len(quote), quote.rstrip()
    if not quote:
        raise ValueError("The selection is empty.")
    end = start + len(quote)
    return Selector(
        start, end, quote, content[max(0, start - CONTEXT_LENGTH) : start], content[end : end + CONTEXT_LENGTH]
    )


def find_in_context(text: Text, selector: Selector) -> Selector | None:
    """The one place where the quote stands with its prefix and suffix, if there is exactly one."""
    wanted = selector.prefix + selector.quote + selector.suffix
    found = text.content.find(wanted)
    if found < 0 or text.content.find(wanted, found + 1) >= 0:
        return None
    start = found + len(selector.prefix)
    return select(text, start, start + len(selector.quote))

"""Where the sentences of one paragraph begin and end. A reading's language is unknown, so the rules serve two."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

OPENERS = (
    "An|The|This|That|These|Those|It|Its|In|If|We|You|They|There|What|When|How|Why|Which|Where|Thus|Then|However|Now"
    "|Find|Explain|Calculate|Determine|Describe|Draw|Show|Use|Compare|Assume|Suppose|Consider|Note|Is|Are|Does|Each"
    "|Il|Ils|Elle|Elles|Nous|Ce|Cet|Cette|Ces|Cela|Un|Une|Dans|Pour|Mais|Puis|Ensuite|Ainsi|Quel|Quelle|Pourquoi"
    "|Calculez|Expliquez|Trouvez|Déterminez|Son|Sa|Ses"
)
NEXT_SENTENCE = rf"\s+(?:(?:{OPENERS})\b[^.]|(?:A|Le|La|Les|On|En) [a-zà-ÿ]|[LC]['’][a-zà-ÿ])"
# sentencex takes any lone letter before a full stop for an initial. In science it is mostly a unit or a symbol.
UNIT_OR_SYMBOL_END = re.compile(
    r"(?:\d\s?[°º]?[A-Za-z]{1,3}|[/·⋅][A-Za-z]{1,3}\d?|[a-z] [a-uw-z]|[a-z][A-Z])\.(?= +[A-Z](?:[a-z]| [a-z]))"
    r"|\b(?i:point|vitamine?|figure|table|appendix|annexe|part|partie|type|groupe?|case|cas|axis|axe) [A-Z]\."
    r"(?= +[A-ZÀ-Ý][a-zà-ÿ'’ ])"
    rf"|(?:[a-zà-ÿ] [A-Z]|\betc|\bet al|J\.-C|\bspp?|\b[ap]\.m|\bU\.S)\.(?={NEXT_SENTENCE})"
)
NEVER_LAST = re.compile(
    r"(?<![\w.])(?:(?i:e\.\s?g|i\.\s?e|cf|vs|viz|approx|resp|incl|esp|p\.\sex|par\sex|c\.?-à-d|env|av|apr|ap)"
    r"|Dre?|Drs|Pr|Profs?|Mrs?|MM|Mme|Mlle|Mgr|Mt|Ste?)\.\s*$"
)
BEFORE_A_NUMBER = re.compile(
    r"(?<![\w.])(?:[eé]qn?s?|figs?|r[eé]fs?|chs?|chaps?|secs?|sects?|pp?|vols?|nos?|tabl?|ex|exerc|probs?|art|al|ca?"
    r"|app|suppl|[eé]d|t|th|thm|d[eé]f|prop|par|para|ann|liv|min|max|janv?|f[eé]vr?|feb|aug|sept?|oct|nov|d[eé]c)\.\s*$",
    re.IGNORECASE,
)
NUMBER = re.compile(r"[(\[]?(?:\d|[A-Z]\.?\d|[IVX]{2,}\b|[\U000F0000-\U000FFFFD])")
SHORT_WORD_OR_QUOTE = re.compile(r"(?:(?<![^\W\d])[^\W\d]{1,6}\.|[?!…]|\.\.\.|[»”])[)\s]*$")
CONTINUATION = re.compile(r"[a-zà-ÿ]+(?![\w.)])|[-,;:]")
CITATION = re.compile(
    r"(?:(?<=[.?!])|(?<=[.?!][)”’\"»]))(?:\s?(?:\[\d[\d,;\s–-]{0,30}\],?)+|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,˒⁻–]*|[*†‡]+)(?=\s|$)"
)
CLOSING = re.compile(r"\s*(?:»\s*)?")
LABEL = re.compile(
    r"(?:(?:Figure|Fig\.|Table|Tableau|Example|Exemple|Step|Étape) )?\(?(?:\d+(?:\.\d+)*|[A-Za-z]|[ivx]+)[.)]\s*"
)
WORD_CHARACTER = re.compile(r"[\w\U000F0000-\U000FFFFD]")
MID_SENTENCE = re.compile(r"[A-Za-z\d,:;]\s*$")
WINDOW = 4000  # sentencex slows down on very long paragraphs, so they go to it in parts
LOOK_BACK = 40

Range = tuple[int, int]


def sentence_ranges(
    paragraph: str, known_ends: Iterable[int], language: str, raised: Iterable[Range] = ()
) -> list[Range]:
    """The (start, end) of each sentence, without the white space between them. `raised` are its superscripts."""
    bare = _without_citations(paragraph, raised)
    found = [cut for cut in _library_cuts(bare, language) if not _is_false_end(bare, cut)]
    found += (match.end() for match in UNIT_OR_SYMBOL_END.finditer(bare))
    # A citation and a French closing quote go with the sentence before them.
    moved = (closing.end() for cut in found if (closing := CLOSING.match(bare, cut)))
    ranges: list[Range] = []
    for start, end in pairwise(sorted({0, len(paragraph), *known_ends, *moved})):
        part = paragraph[start:end]
        if part.isspace():
            continue
        start, end = end - len(part.lstrip()), start + len(part.rstrip())
        # Neither stray punctuation nor a number such as "2." is a sentence of its own.
        if ranges and (not WORD_CHARACTER.search(part) or LABEL.fullmatch(paragraph, *ranges[-1])):
            start = ranges.pop()[0]
        ranges.append((start, end))
    return ranges


def _without_citations(paragraph: str, raised: Iterable[Range]) -> str:
    """With spaces in place of the marks that follow a full stop, and hide it from the splitter."""
    characters = list(paragraph)
    for start, end in [*raised, *(match.span() for match in CITATION.finditer(paragraph))]:
        before = "".join(characters[max(0, start - LOOK_BACK) : start]).rstrip(' )”’"»')
        if before.endswith((".", "?", "!")) and not paragraph[end : end + 1].isalnum() and end - start < LOOK_BACK:
            characters[start:end] = " " * (end - start)
    return "".join(characters)


def _is_false_end(paragraph: str, cut: int) -> bool:
    closing = CLOSING.match(paragraph, cut)
    before, after = paragraph[max(0, cut - LOOK_BACK) : cut], closing.end() if closing else cut
    return bool(
        # The splitter also cuts before each "(b)" of a list that runs inside one sentence.
        MID_SENTENCE.search(before)
        or NEVER_LAST.search(before)
        or (BEFORE_A_NUMBER.search(before) and NUMBER.match(paragraph, after))
        or (SHORT_WORD_OR_QUOTE.search(before) and CONTINUATION.match(paragraph, after))
        or paragraph.startswith("p. ex.", cut - 3)
    )


def _library_cuts(paragraph: str, language: str) -> Iterator[int]:
    position = 0
    while position < len(paragraph):
        found = sentencex.get_sentence_boundaries(language, paragraph[position : position + WINDOW])
        cuts = [position + sentence["start_index"] for sentence in found[1:]]
        yield from cuts
        # The window's last sentence may be cut short, so the next window begins with it.
        is_last = position + WINDOW >= len(paragraph)
        position = cuts[-1] if cuts and cuts[-1] > position and not is_last else position + WINDOW

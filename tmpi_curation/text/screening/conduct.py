"""Abuse. A word with a use in class (slope, retard, suck, bastard) counts only where it is aimed at someone."""

import re
from functools import lru_cache

from tmpi_curation.text.screening.words import WORD, fold, split_words, unaccent, word_set

_PROFANITY = (
    r"\w{0,7}f+u+c+k+\w*|f+u+k+(?:ing?|ed|er)?|fck\w*|(?:fcuk|fvck|phuck|fuq)\w*"
    r"|(?:bull|dip|horse|bat|ape|dog|dumb)?sh+i+t+(?:s|ty|e|head|hole|show|ting)?|b[iy]a?tchy|biatch"
    r"|(?:dumb|jack|smart) ?ass(?:es)?|a(?:ss|rse) ?(?:hole|hat|wipe)s?|cunts?|dickheads?|cocksuckers?|wankers?|twats?"
    r"|sluts?|douche ?bags?|scumbags?|dimwits?|piss off|stfu|gtfo|wtf|kys|son of a bitch"
    r"|merdes?|merdique|putains?|putes?|salopes?|salauds?|connards?|connasses?|conneries?|encule\w*|enfoire\w*"
    r"|tabarna[kc]\w*|[ck]aliss\w*|osties?|fdp|ntm|ta gueule|nique ta|abrutie?s?"
)
_SLURS = (
    r"nigg(?:er|a|ah|uh)[sz]?|fag(?:got|gy)?s?|kikes?|wetbacks?|(?:rag|towel) ?heads?|trann(?:y|ies)|shemales?"
    r"|(?:lib|fuck|f)tards?|spaz(?:z|zes)?|spics?(?! and span)|spastics|mongs?|gooks?|beaners?"
    r"|pakis?|wops?|dagos?|lesbos|darkies"
    r"|chinks?(?! (?:in|of|between))|bougnoules?|bicots?|youpins?|chinetoques?|tarlouzes?|gouines?|pedes?|triso"
)
# These may describe someone whom the question is about.
_EPITHETS = re.compile(r"bastards?|batards?|whores?|bitch(?:es)?|idiots?|morons?|imbeciles?|cretins?")
_LITERAL = {
    re.compile(r"bastards?|batards?"): word_set("""
        son sons daughter child children born birth illegitimate legitimate heir heirs inherit inherits inheritance
        wedlock throne fils enfant heritier heriter illegitime
    """),
    re.compile(r"bitch(?:es)?"): word_set("dog dogs pup pups puppy puppies litter sire bred breed canine"),
}
_INSULT = r"stupid|dumb|retard(?:ed|s)?|losers?|brain ?dead|brainless|clueless|idiotic|moronic|autistic"
_SLIGHT = (
    rf"{_INSULT}|{_EPITHETS.pattern}|ugly|pathetic|worthless|useless|trash|garbage|clowns?|fools?|jerks?|dicks?|pricks?"
    r"|freaks?|incompetent|joke|ass|homos?|dykes?|gay|mongoloids?|stupides?|debiles?|cons?|conne|nul(?:le)?s?|moches?"
    r"|betes?|attardee?s?|mongole?s?"
)
_VERY = r"(?:(?:an?|the|so|such|just|all|really|very|too|total|totally|complete|absolute|trop|une?|des|vraiment) ){0,3}"
_STAFF = r"teacher|prof|professor|instructor|lecturer|tutor|ta"
_COURSEWORK = r"questions?|quiz|assignment|homework|exam|course|class"
_PERSON = (
    rf"(?:you|u|y all|yall)(?: all| guys| people)? (?:are|re|r)|youre|ur|your an?|(?:{_STAFF}) (?:i?s|was)"
    r"|(?:who|whoever|anyone|everyone|classmates|students) (?:\w+ ){0,6}(?:is|are|must be)"
    rf"(?= {_VERY}(?:{_INSULT}|bastard|clown)\b)"
    r"|tu es|t es|vous etes|(?:prof|professeure?|enseignante?) est|bande de|espece de"
)
_AIMED = (
    rf"(?:{_PERSON}) {_VERY}(?:{_SLIGHT})"
    r"|(?:you|u|what an?) (?:clown|spastic|loser|dick|prick(?! (?:the|an?|it|your)\b))"
    rf"|worst (?:{_STAFF})|is (?:such )?a (?:stupid|dumb|retarded) (?:{_COURSEWORK})(?! but\b)"
    rf"|(?:you|u) (?:stupid|dumb|retards|retarded|retard(?! (?:the|it|its|a|an)\b)|{_EPITHETS.pattern})\w*"
    rf"|only (?:an? )?(?:{_INSULT}|{_EPITHETS.pattern}|fools?) (?:would|could|picks?|thinks?|chooses?)"
    rf"|(?:{_STAFF}|(?:this|the) (?:{_COURSEWORK})) (?:really )?(?:sucks(?! (?:in|on|up|out|the|air))|can t teach)"
    rf"|(?:this|the|these) (?:{_COURSEWORK}) (?:is|are) {_VERY}(?:{_INSULT}|joke|trash|garbage|crap|gay|bs)"
    # "This may be a stupid question" is modesty.
    rf"|(?<!\ba )(?:what a )?(?:stupid|dumb|idiotic|retarded|crappy) (?:ass )?(?:{_COURSEWORK}|{_STAFF})(?! but\b)"
    r"|(?:this i|that |that i|that|it )s (?:so |just |really )?"
    r"(?:retarded(?! (?:by|in|at|as|when|because)\b)|gay\b(?! lussac))"
    r"|(?:an?|total|complete|bunch of|these|those) retards?(?! (?:de|d|du|sur|par|the|its)\b)(?<!il y a retard)"
    r"|question (?:debile|stupide|idiote|de con)"
)
_ABUSE = re.compile(
    rf"\b(?:{_PROFANITY}|{_SLURS}|{_AIMED}"
    r"|(?:kill|hang) (?:yo)?ur ?sel(?:f|ves)|go die|hope (?:you|u) (?:\w+ )?die|i (?:will|ll) (?:kill|hurt) (?:you|u)"
    r"|go to hell|screw (?:you|u)|shut up(?! (?:in|inside)\b)|(?:suck|kiss) my|hate (?:you|u)"
    r"|va (?:te faire|crever|chier)|tue toi)\b"
)
_OF_A_THIRD = re.compile(rf"\b(?:he|she) i?s {_VERY}(?:{_SLIGHT})\b")
_ALONE = re.compile(r"(?:^|[.,!?]) ?(?:retards?|retarded|losers?|dumbo) ?(?:$|[.!?])")
_YOU_SUCK = re.compile(r"\b(?:(\w+) )?(?:you|u)(?: all| guys)? suck\b(?: (\w+))?")
_SUCKING_BEFORE = word_set("when whenever if as while once after before harder more time")
_SUCTION = word_set("straw straws pressure vacuum suction air pipette syringe pump lungs")
_SUCKING_AFTER = word_set("""
    it in into on up out through from with the a an some all air water liquid fluid juice hard harder
""")

# Only these are looked for in disguise, since working is full of single letters and stars.
_DISGUISABLE = (
    "dickhead",
    "whore",
    "moron",
    "wanker",
    "fuck",
    "shit",
    "bitch",
    "cunt",
    "asshole",
    "dumbass",
    "nigger",
    "nigga",
    "faggot",
    "retard",
    "idiot",
)
_STAND_INS = {"a": "4", "e": "3", "i": "1", "o": "0", "s": "5", "t": "7", "g": "9"}
_MASKED = re.compile(
    r"(?<![\w*=/^(])(?:dip|bull|horse|mother|dumb)?(?:f\*k(?=ing)|f\*{2}(?=ing)|[$5]hit|f@g|d[*!1]ck|"
    + "|".join(word[0] + "".join(f"[{c}*#@$%!{_STAND_INS.get(c, '')}]" for c in word[1:]) for word in _DISGUISABLE)
    + r")(?:s|ing?|ed|ers?|es|ty|head)?(?![\w*/^(]| ?=)"
)
_SPELLED_OUT = re.compile(r"\b[^\W\d_]{1,3}(?:[ ._-]{1,3}[^\W\d_]{1,3}\b)+")
_LOOKALIKES = str.maketrans("асеіорѕухкт", "aceiopsyxkt")


def is_abusive(text: str, words: list[str], question: str) -> bool:
    """A word that the question itself uses is the subject under study, not abuse."""
    question_words, people = _read_question(question)
    folded, said = fold(text).translate(_LOOKALIKES), " ".join(words).translate(_LOOKALIKES)
    if _is_disguised(folded) or any(match[0] not in question_words for match in _ABUSE.finditer(said)):
        return True
    if "suck" in words and _says_you_suck(" ".join(folded.split()), not _SUCTION.isdisjoint({*words, *question_words})):
        return True
    if _ALONE.search(folded):
        return True
    if not people and _OF_A_THIRD.search(said):
        return True
    return any(
        _EPITHETS.fullmatch(word) and word not in question_words and not _describes(words, place, people)
        for place, word in enumerate(words)
    )


def is_profane(word: str) -> bool:
    return bool(_ABUSE.fullmatch(word) or _EPITHETS.fullmatch(word))


@lru_cache(maxsize=256)
def _read_question(question: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its words, and those that could stand for someone whom it is about."""
    words = frozenset(split_words(question))
    named = {fold(name) for name in re.findall(r"(?<=[\w,;] )[A-Z][a-z]{2,}", unaccent(question))}
    pronouns = {"he", "she", "him", "her", "il", "elle"}
    return words, frozenset(named | pronouns if named or words & {"he", "she", "his", "her", "him"} else ())


def _says_you_suck(folded: str, is_about_suction: bool) -> bool:
    return any(
        before not in _SUCKING_BEFORE
        and after not in _SUCKING_AFTER
        and not (is_about_suction and after not in ("", "at"))
        for before, after in _YOU_SUCK.findall(folded)
    )


def _describes(words: list[str], place: int, people: frozenset[str]) -> bool:
    """As in "Edmund is a bastard", or "a bastard cannot inherit"."""
    nearby = words[max(place - 12, 0) : place + 12]
    is_literal = any(term.fullmatch(words[place]) and not cues.isdisjoint(nearby) for term, cues in _LITERAL.items())
    return is_literal or not people.isdisjoint(words[max(place - 7, 0) : place + 2])


def _is_disguised(folded: str) -> bool:
    """As in "dipsh*t", "sh1t" and "f u c k"."""
    for match in _MASKED.finditer(folded):
        # A product such as "s*i*" has no two letters together, and nor has an exclamation such as "c!!!".
        if not match[0].isalpha() and re.search(r"[a-z]{2}|[*#$%]{2}|@", match[0]):
            return True
    for match in _SPELLED_OUT.finditer(folded.replace("_", " ")):
        pieces = WORD.findall(match[0])
        if any(_spells_a_word(pieces[start : start + 10]) for start in range(len(pieces) - 1)):
            return True
    return False


def _spells_a_word(pieces: list[str]) -> bool:
    """From the first piece. The end of "it's hit" spells nothing."""
    return "".join(pieces).startswith((*_DISGUISABLE, "dipshit", "bullshit")) and not pieces[1].startswith("hit")

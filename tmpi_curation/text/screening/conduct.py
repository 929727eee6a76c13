"""Abuse and contact details. The lists leave out words with a use in class: slope, thrust, homo, retard."""

import re

from tmpi_curation.text.screening.words import fold

_PROFANITY = (
    r"\w{0,6}f+u+c+k+\w*|f+u+k+(?:ing?|ed|er)?|fck\w*|(?:bull|dip|horse)?sh+i+t+(?:s|ty|e|head|hole)?|bitch(?:es|y)?"
    r"|(?:dumb|jack|smart) ?ass(?:es)?|a(?:ss|rse) ?holes?|cunts?|dickheads?|cocksuckers?|wankers?|twats?|sluts?"
    r"|whores?|bastards?|douche ?bags?|idiots?|morons?|imbeciles?|piss off|stfu|gtfo|wtf|kys"
    r"|nigg(?:er|a)s?|fag(?:got)?s?|kikes?|wetbacks?|ragheads?|trann(?:y|ies)"
    r"|merdes?|merdique|putains?|putes?|salopes?|salauds?|connards?|connasses?|conneries?|encule\w*|enfoire\w*|batards?"
    r"|tabarna[kc]\w*|[ck]aliss\w*|osties?|fdp|ntm|ta gueule|nique ta|bougnoules?|cretins?|abrutie?s?"
)
_SLIGHT = (
    r"stupid|dumb|retard(?:ed|s)?|losers?|ugly|pathetic|brain ?dead|worthless|useless|trash|garbage|clowns?|fools?"
    r"|jerks?|dicks?|pricks?|freaks?|incompetent|stupides?|debiles?|cons?|conne|nul(?:le)?s?|moches?|betes?"
)
_PERSON = (
    r"(?:you|u|y all|yall)(?: all| guys| people)? (?:are|re|r)|youre|ur|your an?"
    r"|(?:teacher|prof|professor|ta|he|she) i?s"
    r"|(?:who|whoever|anyone|everyone|classmates|students) (?:\w+ ){0,6}(?:is|are)"
    r"(?= (?:\w+ )?(?:stupid|dumb|retard|loser))"
    r"|tu es|t es|vous etes|(?:prof|professeure?|enseignante?) est|bande de|espece de"
)
_ABUSE = re.compile(
    rf"\b(?:{_PROFANITY}|(?:{_PERSON}) "
    r"(?:(?:an?|the|so|such|just|all|really|very|too|trop|une?|des|vraiment) ){0,3}"
    rf"(?:{_SLIGHT})|(?:you|u) (?:stupid|dumb|loser|retard)\w*"
    r"|(?:you|u)(?: all| guys)? suck(?! (?:in|on|up|out|the|air))"
    r"|(?:kill|hang) (?:yo)?ur ?sel(?:f|ves)|go die|hope (?:you|u) (?:\w+ )?die|i (?:will|ll) (?:kill|hurt) (?:you|u)"
    r"|go to hell|screw (?:you|u)|shut up|(?:suck|kiss) my|hate (?:you|u)|va (?:te faire|crever|chier)|tue toi)\b"
)
_MASKED = re.compile(
    r"\b(?:f[*#@]{3}|f\*\*k|f\*ck|fu\*k|sh[*!1]t\b|s\*\*t\b|b[*!1]tch|a[$*]{2}hole|dumb[*a][*$]{2})",
)

_NETWORK = r"(?:snap(?:chat)?|insta(?:gram)?|discord|tiktok|whatsapp|telegram|facebook|twitter)"
_CONTACT = re.compile(
    r"[\w.+-] ?@ ?[a-z][a-z\d-]{1,40}(?:\.[a-z\d-]{1,40}){0,3}\.[a-z]{2,10}\b"
    r"|\w ?[(\[]?\bat\b[)\]]? ?\w{2,40} ?[(\[]?\bdot\b[)\]]? ?(?:com|ca|org|net|edu|fr)\b"
    # Other links cite a source.
    rf"|\b(?:{_NETWORK}|linkedin|onlyfans|gmail|hotmail|x)\.(?:com|gg|ca|fr)\b|\b(?:t\.me|wa\.me|m\.me|bit\.ly)/"
    r"|\b(?:zoom\.us|meet\.google\.com|linktr\.ee|tinyurl\.com)/"
    # Students write "@equilibrium" for "at equilibrium", so a handle needs more than the sign.
    rf"|(?<!\w)@[a-z]{{3,30}}(?:[_.]\w|\d)|\b(?:{_NETWORK}|follow|dm|me|moi)\b[ :]{{0,3}}@[a-z]"
    rf"|\b{_NETWORK} ?: ?[a-z]|\b(?:my|mon) (?:{_NETWORK}|e-?mail|courriel) (?:is|est|c.est)\b"
    rf"|\b(?:add|follow|dm|message|text|find|ajoute[sz]?)[ -](?:me|moi) (?:on|sur) {_NETWORK}"
    r"|\b(?:i live at|my address is|j.habite au) \d"
)
# Only numbers laid out or announced as telephone numbers, since long numbers are everyday matter in science.
_TELEPHONE = re.compile(
    r"(?<![\d.,=*/^-])(?<!= )"
    r"(?:(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])[2-9]\d\d[ .-]\d{4}"
    r"|0[1-9](?:[ .-]\d\d){4}|0[1-9]\d{2,3} \d{3} ?\d{3,4}|(?<![\w)])\+[1-9](?:[ .-]?\d){9,13}(?<!000))"
    r"(?![.,]?\d| ?[=*/^])"
    r"|\b(?:(?:call|text|phone|reach|contact|whatsapp) me|my (?:number|phone|cell)|(?:appelle|texte|ecris)[sz]?[ -]moi"
    r"|mon (?:numero|cell|tel)\w*|tel|phone)\b\D{0,16}\d(?:[ ().-]{0,2}\d){6}"
)


def is_abusive(text: str, words: list[str], question_words: frozenset[str]) -> bool:
    """A word that the question itself uses is the subject under study, not abuse."""
    if _MASKED.search(fold(text)):
        return True
    return any(match[0] not in question_words for match in _ABUSE.finditer(" ".join(words)))


def has_contact_details(text: str) -> bool:
    folded = " ".join(fold(text).split())
    return bool(_CONTACT.search(folded) or _TELEPHONE.search(folded))

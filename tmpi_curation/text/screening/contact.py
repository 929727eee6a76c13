"""Contact details: addresses, handles and telephone numbers."""

import re

from tmpi_curation.text.screening.words import fold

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

# Long numbers are everyday matter in science, so both the layout and the words around it count.
_NUMBER = re.compile(r"(?<![\w.,])[+(]?\d(?:(?: - |[ ().-]{0,2})\d){6,}+(?![.,]?\d)")
_PUNCTUATED = re.compile(
    r"(?:1[ .-])?(?:\([2-9]\d\d\) ?[2-9]\d\d[ .-]?|[2-9]\d\d(?:[.-][2-9]\d\d[ .-]| [2-9]\d\d[.-]))\d{4}"
    r"|0[1-9](?:[ .-]\d\d){4}|0[1-9]\d{2,3} \d{3} ?\d{3,4}|\+[1-9](?:[ ().-]{0,2}\d){9,13}(?<!000)"
)
_BARE = re.compile(r"(?:1[ -]?)?[2-9]\d\d[ -]?[2-9]\d\d[ -]?\d{4}|0(?!\d?[01]+$)[1-9]\d{8,9}")
_LOCAL = re.compile(r"[2-9]\d\d-\d{4}")
_DECIMAL = re.compile(r"\d+\.\d+")
_ROUND = re.compile(r"\d*000|(?:\d*[05][ -])+\d*0")
_INVITATION = (
    r"(?:call|text|txt|phone|ring|reach|contact|message|msg|dm|whatsapp) (?:me|us)|hmu|hit me up|my digits"
    r"|(?:my|mon) (?:(?:phone|cell) )?(?:number|numero|num)|my #(?= ?is|:)|(?:phone|cell) (?:number|no)"
    r"|(?:appelle|texte|ecri(?:s|ve)|contacte)[sz]?[ -]moi"
)
_INVITED_BEFORE = re.compile(
    rf"\b(?:{_INVITATION})(?!\w)\D{{0,16}}$"
    r"|\b(?:call|text|txt|sms|whatsapp|tel|phone|telephone|(?:my|mon) (?:phone|cell|tel)\w*(?: is| est| c.est|(?= ?:)))"
    r"[ :.#]{0,3}$"
)
_INVITED_AFTER = re.compile(rf"\W{{0,3}}(?:{_INVITATION}|for (?:the )?(?:answers|help)|if (?:you|u) (?:need|want))\b")
_OPERATOR_BEFORE, _OPERATOR_AFTER = re.compile(r"(?:[=≈*/^×$]|\d ?[-+]) ?$"), re.compile(r" ?(?:[=*/^×%°$€]|\+ ?\d)")
_QUANTITY_BEFORE = re.compile(
    r"(?:\b(?:is|are|was|were|be|of|by|to|from|than|about|around|roughly|equals?|gives?|gets?|got|has|have|between"
    r"|and|times|plus|minus|over|est|sont|vaut|donne|de|environ|entre|et|values?|mass(?:es)?|numbers?|data|years?"
    r"|range|total|sum|product|result|answer|population|sequence|isbn)\b:?|[~<>]) ?$"
)
_QUANTITY_AFTER = re.compile(
    r" ?(?:[kmcnµμg]?(?:m|g|s|j|w|v|l|hz|pa|ev)|n|k|c|mol|ohms?|rpm|bce?|ad|ce|people|times|is|are"
    r"|(?!(?:ans|pl|thank|guy|question|answer|note|thi|ye|a)s\b)[a-z]{3,}s)\b"
)
_NEARBY = 40


def has_contact_details(text: str) -> bool:
    folded = " ".join(fold(text).split())
    return bool(_CONTACT.search(folded)) or any(map(_is_telephone, _NUMBER.finditer(folded)))


def _is_telephone(match: re.Match[str]) -> bool:
    number, text = re.sub(r"^(\d{3}) - (\d{3}) - (?=0\d{3}$)", r"\1-\2-", match[0]), match.string
    before, after = text[max(match.start() - _NEARBY, 0) : match.start()], text[match.end() : match.end() + _NEARBY]
    if number.startswith("(") and ")" not in number:
        number = number[1:]
    if _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(after):
        return False
    if _PUNCTUATED.fullmatch(number):
        return not _ROUND.fullmatch(number) or bool(_INVITED_BEFORE.search(before))
    if _DECIMAL.fullmatch(number) and number.index(".") != 3:
        return False
    if _INVITED_BEFORE.search(before) or _INVITED_AFTER.match(after):
        return True
    if _QUANTITY_BEFORE.search(before) or _QUANTITY_AFTER.match(after) or _ROUND.fullmatch(number):
        return False
    if re.fullmatch(r"\d{3} \d{3} [1-9]\d{3}", number) and re.match(" [a-z]", after):
        return False  # A row of values, in a sentence that goes on.
    # Seven digits are more often a range, unless they stand apart or no range would be written so.
    stands_apart = before.rstrip().endswith((".", "?", "!")) and not after.strip(" .!")
    return bool(_BARE.fullmatch(number) or (_LOCAL.fullmatch(number) and (stands_apart or number[4] == "0")))

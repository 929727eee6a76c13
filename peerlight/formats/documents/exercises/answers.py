"""The words, in English and French, by which a line gives an answer away or sets a task."""

import re

_NUMBER = r"(?:\s+(?:to|for|à|de)(?:\s+(?:la|le))?)?"
_NUMBER += r"(?:\s*(?:l['’])?(?:question|exercise|exercice|problem|q))?(?:\s*\d{1,3}[a-z]?)?"
_ANSWER = (
    r"(?:(?:the\s+)?(?:correct|right|model|sample|suggested|expected|final)\s+answers?|answers?|ans\.?"
    r"|(?:possible|example)\s+answer|réponse\s+(?:possible|suggérée)"  # in the plural, these may list the choices
    r"|(?:(?:la\s+)?bonnes?\s+)?r[ée]ponses?(?:\s+(?:correcte|attendue)s?)?|r[ée]p\.|corrigé)(?:\(s\))?"
)
_FOR_TEACHERS = (
    r"(?:(?:for\s+)?(?:teacher|instructor)s?\s+only|(?:teacher|instructor)(?:['’]s|s['’]?)?\s+notes?"
    r"|notes?\s+(?:to|for)\s+(?:the\s+)?(?:teacher|instructor)s?|notes?\s+(?:pour|à)\s+l['’]enseignante?)"
)
_COLON = r"\s*(?:[:：=→]|[-–—]\s)\s*"
_LEAD = r"[\s(\[>*•✓✔✅→-]*"

ANSWER = re.compile(
    rf"{_LEAD}(?:(?:{_ANSWER}{_NUMBER}|answer\s+key|{_FOR_TEACHERS}){_COLON}|(?:ans|r[ée]p)\.\s+"
    r"|(?:answer|réponse)\.\s+|(?:answer|ans)\s+(?=\(?[a-j]\)?\.?\s*$)"
    r"|(?:the\s+(?:correct\s+)?answer\s+is|la\s+(?:bonne\s+)?réponse\s+est)\s*:?\s*(?=\(?[a-j](?:[).,]|\s*$)))",
    re.IGNORECASE,
)
# A solution may be salt in water, and a key may be a map's. These count only straight after a task.
POSSIBLE_ANSWER = re.compile(
    rf"{_LEAD}(?:(?:(?:worked\s+)?solutions?{_NUMBER}|key|correct(?:\s+(?:choice|option))?|correction){_COLON}"
    r"|solution\.\s+|(?:the\s+(?:correct\s+)?answer\s+is|la\s+(?:bonne\s+)?réponse\s+est)\s+(?=.{1,30}$))",
    re.IGNORECASE,
)
# After a question on the same line, in brackets or to the line's end.
BRACKETED_ANSWER = re.compile(
    rf"\s?[(\[](?:{_ANSWER}{_COLON}|(?:ans|r[ée]p)\.\s)(?:[^()\[\]]|[(\[][^()\[\]]*+[)\]]){{1,1000}}+[)\]]",
    re.IGNORECASE,
)
TRAILING_ANSWER = re.compile(rf"(?:(?<=[?.!_)\ufffc])\s+|\t|(?<=\s)\s)(?=(?=[A-Z])(?i:{_ANSWER})\s*[:：]|Ans\.\s)")
EXPLANATION = re.compile(
    r"\s*(?:explanation|explication|rationale|reason(?:ing)?|feedback|justification|solution|working|why|rétroaction)"
    rf"{_COLON}",
    re.IGNORECASE,
)
_SECTION_NUMBER = r"\W*(?:(?:appendix|annexe|part|partie|chapter|chapitre|section)\s+\w{1,4}\W+|[\d.]+\s+)?"
_TASKS = r"(?:exerci[cs]e|question|problem|problème|quiz|test|check|practice|review|odd|even|activit|homework|chap)"
KEY_HEADING = re.compile(
    rf"{_SECTION_NUMBER}(?:(?:(?!(?:with|without|and|no|plus)\b)[\w'’]+\W+){{0,3}}"
    r"(?:answer|solution)s?[ -]keys?(?:\s*(?:[-–—:(]|for\b|to\b).{0,60})?"
    rf"|(?:(?:show|reveal|see|view|check|selected|voir|afficher)\s+(?:the\s+|your\s+|la\s+|les\s+)?)?{_ANSWER}{_NUMBER}"
    rf"|(?:show|reveal|voir|afficher)\s+(?:the\s+|la\s+)?solutions?|(?:hints|solutions)\s+(?:and|&)\s+answers"
    r"|(?:\w+\s+\d+\W+)?(?:quiz|exercises?|test|practice|homework|worksheet|problem|review)(?:\s+(?:set|questions?))?"
    r"(?:\s+[\d.]+)?\W+(?:answer|solution)s?|\w+\s+\d+\W+answers"
    r"|answers?\s+(?:and|&|with)\s+(?:solution|explanation|hint)s|answers\s*[(:–—-].{1,40}"
    rf"|(?:answers?|solutions?|key|réponses?|corrigés?|correction)\s+(?:to|for|aux?|des?|du)\b.{{0,30}}{_TASKS}.{{0,40}}"
    rf"|mark(?:ing)?\s+scheme|corrigés|solutionnaire|clé\s+de\s+correction|{_FOR_TEACHERS})\W*",
    re.IGNORECASE,
)
POSSIBLE_KEY_HEADING = re.compile(rf"{_SECTION_NUMBER}(?:(?:worked\s+)?solutions?{_NUMBER}|key|correction)\W*", re.I)
EXAMPLE = re.compile(
    r"\W*(?:(?:worked|solved|sample)\s+(?:example|problem)s?\b|(?:example|exemple)s?(?:\s+résolus?)?\s*(?:[\d:.–—-]|$))",
    re.IGNORECASE,
)
PART_OF_EXAMPLE = re.compile(r"\W*(?:strategy|stratégie|solution|discussion|answer|réponse|step|étape|given)\b", re.I)
PRACTICE = re.compile(rf"\W*(?:try\s+(?:it|this)|your\s+turn|à\s+vous|{_TASKS}\w*\s*(?:\d|your|$))", re.IGNORECASE)
INSTRUCTION = re.compile(
    r"(?:^|[.:]\s)\s*(?:find|calculate|compute|determine|explain|solve|show|prove|estimate|describe|state|name"
    r"|write|draw|sketch|evaluate|simplify|convert|balance|identify|list|give|compare|derive|define"
    r"|true or false|vrai ou faux"
    r"|(?:calcul|détermin|trouv|expliqu|montr|démontr|donn|nomm|estim|compar)e[rz]?|résoudre|résolvez|décri\w+)\b",
    re.IGNORECASE,
)
# On a choice: a star or tick before or after it.
KEY_MARK = re.compile(
    r"^\s*(?:\*(?!.*\*)|[✓✔✅☑☒]|\[[xX]\])\s*"
    r"|\s?(?:(?<![\w*])\*|(?<=\w{3})\*|[✓✔✅]|[(\[](?:correct|right|bonne)(?:\s+(?:answer|réponse))?[)\]]"
    r"|(?:←|<-+)\s*(?:correct|answer)[\w ]*)\ufe0f?\s*$",
    re.IGNORECASE,
)


def gives_answer(line: str) -> bool:
    """Whether a line, seen alone, states an answer or heads a list of them."""
    line = line.strip()
    return is_key_heading(line) or bool(
        (ANSWER.match(line) and not is_blank_to_fill(line))
        or BRACKETED_ANSWER.search(line)
        or TRAILING_ANSWER.search(line)
    )


def is_key_heading(line: str) -> bool:
    return len(line) < 120 and bool(KEY_HEADING.fullmatch(line))


def is_blank_to_fill(line: str) -> bool:
    """As in "Answer: ______ m/s"."""
    label = ANSWER.match(line) or POSSIBLE_ANSWER.match(line)
    return bool(label and re.fullmatch(r"(?:\w\s*=\s*)?[_.…]{3}[_.…\s]*\S{0,8}", line[label.end() :].strip()))


def sets_task(line: str) -> bool:
    return "?" in line or "___" in line or bool(INSTRUCTION.search(line))

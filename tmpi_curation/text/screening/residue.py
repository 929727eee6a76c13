"""What a chat window leaves around an answer: its greeting, its offer of more help, its raw headings.

Only fixed phrases and marks count. Style, fluency and bold type say nothing about who wrote a text.
"""

import re

from tmpi_curation.text.screening.words import fold

_GREETING = re.compile(
    r"\W{0,4}(?:(?:(?:that'?s|that is|this is|what) )?(?:an? )?(?:really )?"
    r"(?:great|excellent|fantastic|wonderful|fascinating) question ?[!.,:—–-]"
    r"|certainly ?!|(?:i'd|i would|i'll|i'm|i am) (?:be )?(?:happy|glad) to (?:help|explain)"
    r"|(?:sure(?: thing)?|certainly|of course|absolutely|good question) ?[!,.—] ?"
    r"(?:here(?:'s| is| are) (?:an?|the|your|why|how)\b|let me (?:explain|break|walk)"
    r"|let'?s (?:break|dive|walk|go through)"
    r"|i(?:'d| would| can|'m) (?:be )?(?:happy|glad|help))"
    r"|here(?:'s| is) an? (?:\w+[ ,-]+){1,4}(?:explanation|breakdown|answer)(?: ?:"
    r"| you c\w+ use| for your?\b| of why\b[^:]{0,200}:)"
    r"|(?:c'est une )?excellente question ?[!.,]|(?:bien sur|certainement|absolument) ?[!,] ?voici\b)"
)
_OFFER = re.compile(
    r"\b(?:let me know if (?:[^.!?]{0,40} if )?(?:you(?:'d| would) like|you (?:need"
    r"|want) (?:me|an?|any\w*|more|further)\b"
    r"|you have (?:any )?(?:\w+ )?questions|there(?:'s| is) anything else)"
    r"|(?:would you like|do you want|want) me to (?:\w+ )?"
    r"(?:explain|elaborate|expand|go|walk|show|give|provide|break|simplify|make|draw|write|rewrite|summari[sz]e)\b"
    r"|happy to (?:explain|elaborate|clarify|help) (?:\w+ )?(?:further|more|if)\b"
    r"|i can (?:also )?(?:explain|show|give|provide|walk)\b[^.!?]{0,80} if you(?:'d like| would like| want| like)\b"
    r"|(?:would you like|do you want) (?:an?|more|some) (?:\w+ ){0,2}(?:examples?|diagram"
    r"|explanation|details?|summary|version)"
    r"|if you(?:'d like| would like| want| like),? i can (?:also )?(?:explain|show|give|provide|walk|make|draw|break)"
    r"|feel free to (?:ask|reach out)|is there anything else (?:i can|you(?:'d| would) like)"
    r"|i hope (?:this|that) (?:explanation )?helps ?[!.]"
    r"|as an ai(?: language model| model| assistant|, i)\b|as a (?:large )?language model, i\b"
    r"|(?:chatgpt|gemini|copilot) (?:said|a dit) ?:|(?:chatgpt|claude|gemini) can make mistakes"
    r"|n'hesite[sz]? pas (?:a me (?:demander|poser|le dire)|si (?:tu|vous))"
    r"|(?:veux-tu|voulez-vous|souhaite[sz]-(?:tu|vous)) que je?\b|en tant qu'ia, je)"
)
# One "#" is also "number of", and starts a comment in code.
_HEADING = re.compile(
    r"(?m:^) {0,3}#{2,6} +(?!of\b)[*\d. ]{0,6}[^\W\d]{2}|\s#{2,6} +[*\d. ]{0,6}[A-ZÀ-Ý][^\W\d]"
    r"|\A# +\**[A-ZÀ-Ý][a-z]{2}[^=\n]*\n\s*[A-ZÀ-Ý*][^=\n]*(?:\n|\Z)"
)


def has_chat_residue(text: str) -> bool:
    folded = " ".join(fold(text).replace("\u2019", "'").split())
    return bool(_GREETING.match(folded) or _OFFER.search(folded) or _HEADING.search(text))

"""Find the program inside a plain text, since its indentation is part of the question."""

import re
from textwrap import dedent

_FENCED = re.compile(r"^[ \t]*```[^`\n]*\n(.*?)\n[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_CODE = re.compile(
    r"[{};]\s*$|^\s*(?:if|elif|else|for|while|def|class|try|except|with|case)\b.*:\s*$|^\s*(?:return|import|end)\b"
    r"|^\s*[\w.\[\]]+ ?(?:[-+*/:]?=|<-) ?\S|^\s*[\w.]+\(|^\s*(?:#|//|</?\w+>|>>> )"
)
_MATHS = re.compile(r"\\[(\[]|\$\$|\\(?:frac|begin|sqrt)\b")


def divide_at_code(text: str) -> tuple[str, str, str]:
    """The text before the code, the code, and the text after it. With no code, all is in the first."""
    if "\n" not in text:
        return text, "", ""
    if fenced := _FENCED.search(text):
        return text[: fenced.start()], dedent(fenced[1]), text[fenced.end() :]
    lines = text.replace("\xa0", " ").split("\n")
    filled = [at for at, line in enumerate(lines) if line.strip() and not _is_prose(line)]
    if not filled:
        return text, "", ""
    start, end = filled[0], filled[-1] + 1
    code = dedent("\n".join(line.expandtabs(4).rstrip() for line in lines[start:end]))
    depths = [len(line) - len(line.lstrip()) for line in code.split("\n") if line]
    # A sentence that is wrapped under its first line has one depth after that line.
    is_nested = len(set(depths[1:])) > 1 or any(_CODE.search(line[:200]) for line in lines[start:end])
    if not any(depths) or not is_nested or _MATHS.search(code):
        return text, "", ""
    return "\n".join(lines[:start]), code, "\n".join(lines[end:])


def _is_prose(line: str) -> bool:
    line = line.strip()
    is_sentence = line.endswith("?") or (line[0].isupper() and (line.endswith((".", ":")) or line.count(" ") > 5))
    return is_sentence and not _CODE.search(line[:200])

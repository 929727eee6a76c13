"""What an LMS does to a text before students see it."""

import re

from peerlight.formats.markup import HTML_TAGS, MATHML_TAGS

TAG_END = r"""(?:\s[^<>=]*=(?:"[^"]*+"|[^<>"]++|"){0,60}+|\s*/?)>"""
_KNOWN_TAGS = "|".join(sorted(HTML_TAGS | MATHML_TAGS | {"font", "center", "tt", "audio", "video", "source", "iframe"}))
_TAG_OR_SIGN = re.compile(rf"(<!--|<(?P<closes>/)?(?P<name>{_KNOWN_TAGS}){TAG_END})|<", re.IGNORECASE)
_NEEDS_NO_END = {"br", "hr", "p", "li", "td", "th", "tr", "dd", "dt", "none", "mprescripts"}
_TEX = re.compile(r"\[tex\]((?:(?!\[tex\]).){1,2000}?)\[/tex\]|<tex>((?:(?!<tex>).){1,2000}?)</tex>", re.I | re.DOTALL)
# Teachers type one to make Moodle load MathJax.
_EMPTY_FORMULA = re.compile(r"(?<!\\)\\(?:\((?:\s|&nbsp;)*+\\\)|\[(?:\s|&nbsp;)*+\\\])|^(<p>)?\$\$ ?\$\$")
_TRANSLATION = re.compile(
    r"\{mlang +(?P<a>[\w, -]{1,60})\}(?P<a_text>(?:(?!\{mlang).)*+)\{mlang *\}"
    r"""|<span(?=[^<>]*class=["']multilang)[^<>]*\blang=["'](?P<b>[\w-]+)[^<>]*>"""
    r"(?P<b_text>(?:(?!</?span).|<span[^<>]*>(?:(?!</?span).)*+</span>)*+)</span>"
    r"""|<lang +lang=["'](?P<c>[\w-]+)["'] *>(?P<c_text>(?:(?!</?lang).)*+)</lang>""",
    re.IGNORECASE | re.DOTALL,
)


def with_plain_formulas(text: str) -> str:
    text = _TEX.sub(lambda formula: rf"\({(formula[1] or formula[2]).strip()}\)", text)
    return _EMPTY_FORMULA.sub(lambda empty: empty[1] or "", text)


def languages_of(text: str) -> list[str]:
    """Those that Moodle's two filters would choose between."""
    return list(dict.fromkeys(name for part in _TRANSLATION.finditer(text) for name in _names(part)))


def in_language(text: str, language: str) -> str:
    return _TRANSLATION.sub(
        lambda part: (part["a_text"] or part["b_text"] or part["c_text"] or "") * (language in _names(part)), text
    )


def _names(part: re.Match[str]) -> list[str]:
    return [name.strip().lower() for name in (part["a"] or part["b"] or part["c"]).split(",")]


def escape_all_but_tags(text: str, *, keeps_lone_tags: bool = False) -> str:
    """For typed text, where "a<b" is a comparison and a "<b>" that never ends is being asked about."""
    lower = text.lower()
    ended, begun = set(re.findall(r"</(\w+)", lower)), set(re.findall(r"<(\w+)", lower))

    def escaped(match: re.Match[str]) -> str:
        name = (match["name"] or "").lower()
        is_bare = len(match[0]) == len(name) + 2
        is_lone = name not in begun if match["closes"] else is_bare and name not in ended
        is_named = re.match(r" (?:tags?|elements?|do(?:es)?)\b", lower[match.end() : match.end() + 10])
        is_text = name and is_lone and (name not in _NEEDS_NO_END or is_named) and not keeps_lone_tags
        return match[1] if match[1] and not is_text else f"&lt;{match[0][1:]}"

    return _TAG_OR_SIGN.sub(escaped, text)

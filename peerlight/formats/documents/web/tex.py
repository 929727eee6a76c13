"""The TeX that a page leaves for MathJax, or for the plug-ins of WordPress, Pressbooks and LibreTexts."""

import re
from collections.abc import Iterator
from html import escape
from urllib.parse import parse_qs, unquote

from peerlight.formats.documents.trees import HtmlElement, replace_with_markup
from peerlight.formats.maths.running_text import MATHS, Page

RUNNING_TEXT = "descendant-or-self::*[not(ancestor-or-self::*[self::pre or self::code or self::math or self::script \
or self::style or self::textarea])]/text()"
SHORTCODE = re.compile(
    r"\[(?P<name>latex|tex|katex|math)(?P<options> [^\]]{0,80})?\]"
    r"(?P<tagged>(?:(?!\[/?(?P=name)\]).){1,2000})\[/(?P=name)\]"
    r"|\$latex\s(?P<dollars>[^$]{1,2000}?)(?:&(?:amp;)?(?:s|bg|fg)=-?\w+)*\$",
    re.DOTALL,
)
PAGE_INDEX = re.compile(r"\\\(\s*\\PageIndex\s*\{([^{}]*)\}\s*\\\)|\\PageIndex\s*\{([^{}]*)\}")
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
REFERENCE = re.compile(r"(?P<open>\\\(\s*|\$)?\\(?P<bracketed>eq)?ref\s*\{(?P<label>[^{}]*)\}(?(open)(?:\s*\\\)|\$))")
# An entry of MathJax's `macros` setting: RR: "{\\bf R}", or bold: ["{\\bf #1}", 1].
CONFIGURED_MACRO = re.compile(
    r"""["']?([A-Za-z]+)["']?\s*:\s*(\[\s*)?(["'])((?:(?!\3)[^\\\n]|\\.){1,500})\3(?(2)\s*(?:,\s*(\d))?)"""
)
DOLLARS_ARE_MATHS = re.compile(r"""inlineMath["']?\s*:.{0,80}?["']\$["']|left["']?\s*:\s*["']\$["']""", re.DOTALL)
EQUATION_PICTURE = re.compile(r"latex|mathjax|equation_image|texrender|mwe-math-fallback|codecogs", re.IGNORECASE)


class Numbering:
    r"""Spells out shortcodes, \label, \ref and LibreTexts' \PageIndex, all of which depend on the whole page."""

    def __init__(self, whole: str, title: str) -> None:
        self._prefix = f"{match[1]}." if (match := re.match(r"\s*(\d+(?:\.\w+)*):", title)) else ""
        self._numbers: dict[str, str] = {}
        count = 0
        for formula in MATHS.finditer(self._plain(whole)) if "\\label" in whole else ():
            for line in formula[0].split("\\\\"):
                if label := LABEL.search(line):
                    count += not (tag := TAG.search(line))
                    self._numbers[label[1]] = tag[1] if tag else f"{self._prefix}{count}"

    def resolve(self, text: str) -> str:
        text = self._plain(text)
        if "\\label" in text:
            text = "\\\\".join(map(self._tagged, text.split("\\\\")))
        return REFERENCE.sub(self._reference, text)

    def _plain(self, text: str) -> str:
        text = PAGE_INDEX.sub(lambda match: self._prefix + (match[1] or match[2] or ""), text)
        return SHORTCODE.sub(_delimited, text)

    def _tagged(self, line: str) -> str:
        def tag(label: re.Match[str]) -> str:
            number = self._numbers.get(label[1])
            if number is None:
                return label[0]
            return "" if rf"\tag{{{number}}}" in line or rf"\tag*{{{number}}}" in line else rf"\tag{{{number}}}"

        return LABEL.sub(tag, line)

    def _reference(self, match: re.Match[str]) -> str:
        if (number := self._numbers.get(match["label"])) is None:
            return match[0]
        return f"({number})" if match["bracketed"] else number


def draw_maths(body: HtmlElement, title: str) -> None:
    """Before hidden elements go, since a page defines its macros in one. A lone dollar is money by default."""
    settings = " ".join(body.xpath("//script[not(starts-with(@type, 'math/tex'))]/text()"))
    page, takes_dollars = Page("".join(_configured_macros(settings))), bool(DOLLARS_ARE_MATHS.search(settings))
    _expose_sources(body)
    _join_lines(body)
    texts = body.xpath(RUNNING_TEXT + r"[contains(., '\') or contains(., '$') or contains(., '[/')]")
    numbering = Numbering("\n".join(texts), title)
    for text in texts:
        source, parts, position = numbering.resolve(text), [], 0
        for match in MATHS.finditer(source):
            if takes_dollars or match.lastgroup != "inline":
                parts += [escape(source[position : match.start()]), page.render(match)]
                position = match.end()
        if parts or source != text:
            owner, holder = text.getparent(), body.makeelement("span")
            if text.is_tail:
                owner.tail = None
                owner.addnext(holder)
            else:
                owner.text = None
                owner.insert(0, holder)
            replace_with_markup(holder, "".join(parts) + escape(source[position:]))


def _delimited(shortcode: re.Match[str]) -> str:
    tex = (shortcode["tagged"] or shortcode["dollars"]).strip()
    return _wrapped(tex, is_display="display" in (shortcode["options"] or ""))


def _wrapped(tex: str, *, is_display: bool) -> str:
    if (whole := MATHS.match(tex)) and whole.end() == len(tex) and whole.lastgroup != "inline":
        return tex
    return rf"\[{tex}\]" if is_display else rf"\({tex}\)"


def _configured_macros(settings: str) -> Iterator[str]:
    if block := re.search(
        r"[mM]acros[\"']?\s*:\s*\{((?:\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\]|\\.)*+'|[^}\"'])*+)", settings
    ):
        for name, _, _, body, count in CONFIGURED_MACRO.findall(block[1][:10_000]):
            arguments = "".join(f"#{number + 1}" for number in range(int(count or 0)))
            yield f"\\def\\{name}{arguments}{{" + body.replace("\\\\", "\\") + "}"


def _expose_sources(body: HtmlElement) -> None:
    """A formula's TeX takes the place of its picture, or of the copy that MathJax 2 has drawn."""
    scripts = body.xpath(".//script[starts-with(@type, 'math/tex')]")
    for script in scripts:
        while (drawn := script.getprevious()) is not None and "MathJax" in drawn.get("class", ""):
            if (drawn.tail or "").strip():
                break
            drawn.drop_tree()
        script.tag, script.text = (
            "span",
            _wrapped((script.text or "").strip(), is_display="display" in script.get("type")),
        )
    for image in body.xpath(".//img[not(ancestor::*[@class='mwe-math-element'][.//math])]"):
        if EQUATION_PICTURE.search(f"{image.get('class', '')} {image.get('src', '')[:200]}") and (
            tex := _tex_of(image)
        ):
            is_display = "display" in image.get("class", "")
            image.clear(keep_tail=True)
            image.tag, image.text = "span", _wrapped(tex, is_display=is_display)


def _tex_of(image: HtmlElement) -> str:
    address, _, query = image.get("src", "").partition("?")
    is_drawn_from_address = "codecogs" in address or "latex=" in query
    if not is_drawn_from_address and not EQUATION_PICTURE.search(image.get("class", "")):
        return ""  # it may be a photograph of a latex glove
    given = image.get("data-equation-content") or image.get("alt", "").removeprefix("LaTeX:")
    in_address = unquote(query) if "codecogs" in address else parse_qs(query).get("latex", [""])[0]
    tex = (given or in_address).strip()
    return tex[1:-1] if re.fullmatch(r"\$[^$]+\$", tex) else tex


def _join_lines(body: HtmlElement) -> None:
    """An editor puts <br> between the lines of a long formula."""
    for line_break in body.xpath(".//br[not(ancestor::pre)]"):
        previous = line_break.getprevious()
        before = ((line_break.getparent().text if previous is None else previous.tail) or "")[-2000:]
        pairs = (("\\[", "\\]"), ("\\(", "\\)"), ("\\begin{", "\\end{"), ("[latex]", "[/latex]"))
        if before.count("$$") % 2 or any(before.count(opener) > before.count(closer) for opener, closer in pairs):
            line_break.tail = " " + (line_break.tail or "")
            line_break.drop_tree()

"""Word's equations (Office Math Markup Language, ECMA-376 part 1, section 22.1) as MathML."""

import re
from html import escape

from peerlight.formats.documents.trees import Element, local_name

OMML = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# The elements that only arrange their arguments: the MathML element, and the arguments in its order.
LAYOUTS = {
    "f": ("mfrac", "num", "den"),
    "sSub": ("msub", "e", "sub"),
    "sSup": ("msup", "e", "sup"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
}
MATH_TOKEN = re.compile(r"(?P<mn>\d+(?:\.\d+)?)|(?P<mi>[^\W\d])|(?P<mtext>\s+)|(?P<mo>.)")
UPRIGHT_TOKEN = re.compile(MATH_TOKEN.pattern.replace(r"[^\W\d]", r"[^\W\d]+"))


def as_mathml(equation: Element) -> str:
    display = ' display="block"' if local_name(equation.getparent()) == "oMathPara" else ""
    return f"<math{display}>{_row(equation)}</math>"


def _row(element: Element | None) -> str:
    return "<mrow>" + "".join(map(_convert, () if element is None else element)) + "</mrow>"


def _convert(element: Element) -> str:
    def argument(name: str) -> str:
        return _row(element.find(OMML + name))

    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{OMML}{name}")
        return escape(default if found is None else found.get(OMML + "val", ""))

    match name := local_name(element):
        case "r":
            return _run(element)
        case "rad" if not element.xpath("string(*[local-name()='deg'])").strip():
            return f"<msqrt>{argument('e')}</msqrt>"
        case "rad":
            return f"<mroot>{argument('e')}{argument('deg')}</mroot>"
        case "d":
            inside = f"<mo>{setting('sepChr', '|')}</mo>".join(map(_row, element.iterfind(OMML + "e")))
            return f"<mrow><mo>{setting('begChr', '(')}</mo>{inside}<mo>{setting('endChr', ')')}</mo></mrow>"
        case "nary":
            tag = "msubsup" if (symbol := setting("chr", "∫")) in "∫∬∭∮" else "munderover"
            return f"<{tag}><mo>{symbol}</mo>{argument('sub')}{argument('sup')}</{tag}>{argument('e')}"
        case "acc":
            return f'<mover accent="true">{argument("e")}<mo>{setting("chr", "^")}</mo></mover>'
        case "bar" | "groupChr":
            tag = "mover" if setting("pos", "bot") == "top" else "munder"
            return f"<{tag}>{argument('e')}<mo>{setting('chr', '¯' if name == 'bar' else '⏟')}</mo></{tag}>"
        case "sPre":
            scripts = argument("sub") + argument("sup")
            return f"<mmultiscripts>{argument('e')}<mprescripts></mprescripts>{scripts}</mmultiscripts>"
        case "func":
            return f'{argument("fName")}<mspace width="0.17em"></mspace>{argument("e")}'
        case "m":
            return _table([row.findall(OMML + "e") for row in element.iterfind(OMML + "mr")])
        case "eqArr":
            return _table([[line] for line in element.iterfind(OMML + "e")])
        case _ if name in LAYOUTS:
            tag, *arguments = LAYOUTS[name]
            bar = ' linethickness="0"' if setting("type", "bar") == "noBar" else ""
            return f"<{tag}{bar}>{''.join(map(argument, arguments))}</{tag}>"
    return "" if name.endswith("Pr") or name in ("", "del") else _row(element)


def _run(run: Element) -> str:
    text = "".join(part.text or "" for part in run.iterfind("{*}t"))
    if run.find(f"{OMML}rPr/{OMML}nor") is not None:
        return f"<mtext>{escape(text).replace(' ', '&nbsp;')}</mtext>"
    style = run.find(f"{OMML}rPr/{OMML}sty")
    variant = {"p": "normal", "b": "bold", "bi": "bold-italic"}.get("" if style is None else style.get(OMML + "val"))
    attribute = f' mathvariant="{variant}"' if variant else ""
    tokens = (UPRIGHT_TOKEN if variant == "normal" else MATH_TOKEN).finditer(text)
    return "".join(f"<{token.lastgroup}{attribute}>{escape(token[0])}</{token.lastgroup}>" for token in tokens)


def _table(rows: list[list[Element]]) -> str:
    lines = ("".join(f"<mtd>{_row(cell)}</mtd>" for cell in row) for row in rows)
    return "<mtable>" + "".join(f"<mtr>{line}</mtr>" for line in lines) + "</mtable>"

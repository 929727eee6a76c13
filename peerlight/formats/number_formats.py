"""A number or date as a spreadsheet's format code displays it (ECMA-376, part 1, 18.8.31), in English."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[(?![hms]+\])[^\]]*\]|[_*].')
# While a code is taken apart, its literal characters are held in a private plane.
_HELD = 0xF0000
_FRACTION = re.compile(r"(?:([#0?,]+)[^#0?/]+)?[#0?]+ ?/ ?([1-9]\d{0,8}|[#0?]{1,9})")
_DIGITS = re.compile(r"(?=\.?[#0?])([#0?,]*)(?:(\.)([#0?]*))?(,*)(?:([eE])([+-])([#0]+))?")
_DATE_PART = re.compile(r"am/pm|\[[hms]+\]|y+|m+|d+|h+|s+", re.IGNORECASE)
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


def format_number(value: float, code: str) -> str:
    sections = _hold_literals(code).split(";")
    chosen = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    section, sign = sections[chosen], "-" * (value < 0 and not chosen)
    size = abs(Decimal(f"{value:.15g}")) * 100 ** min(section.count("%"), 2)
    if match := re.search("general|@", section, re.IGNORECASE):
        shown = str(int(size)) if size == int(size) and size < 10**15 else f"{float(size):.10G}"
    elif match := _FRACTION.search(section):
        shown = _fraction(Fraction(size), bool(match[1]), match[2])
    elif match := _DIGITS.search(section):
        shown = _decimal(size, match)
    else:
        return _release(section)
    if re.search("[#0?]", section[match.end() :]) or re.search(r"\[[<>=]", code):  # a telephone number, or a condition
        return format_number(value, "General")
    return _release(sign * bool(shown.strip("0.")) + section[: match.start()] + shown + section[match.end() :])


def format_moment(value: date | time | timedelta, code: str) -> str:
    moment: date
    if isinstance(value, timedelta):
        moment, seconds = datetime.min + abs(value), int(value.total_seconds())
    else:
        moment, seconds = datetime.combine(date.min, value) if isinstance(value, time) else value, 0
    code = _hold_literals(code).split(";")[0]
    if code == "mm-dd-yy":  # stands for the reader's own short form
        return f"{moment:%Y-%m-%d}"

    def shown(part: re.Match[str]) -> str:
        name, size = part[0].lower(), min(len(part[0]), 4)
        if name[0] == "[":
            return str(seconds // {"h": 3600, "m": 60, "s": 1}[name[1]])
        is_minutes = name[0] == "m" and size < 3 and ":" in code[max(part.start() - 1, 0) : part.end() + 1]
        directives = {"y": "yyYY", "m": "MM" if is_minutes else "mmbB", "d": "ddaA", "s": "SSSS", "a": "pppp"}
        text = moment.strftime("%" + directives.get(name[0], ("I" if "am/pm" in code.lower() else "H") * 4)[size - 1])
        return text.removeprefix("0") if size == 1 else text

    return _release(_DATE_PART.sub(shown, code))


def _hold_literals(code: str) -> str:
    def held(literal: re.Match[str]) -> str:
        text = literal[1] or literal[2] or literal[3] or ""
        return "".join(chr(_HELD + ord(each)) if each.isascii() else each for each in text)

    return _LITERAL.sub(held, code[:255])


def _release(text: str) -> str:
    return "".join(chr(ord(each) - _HELD) if ord(each) >= _HELD else each for each in text).strip()


def _fraction(size: Fraction, has_whole: bool, below: str) -> str:
    if below[0] in "#0?":
        above, denominator = size.limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    else:
        above, denominator = int(size * int(below) + Fraction(1, 2)), int(below)
    whole, above = divmod(above, denominator) if has_whole else (0, above)
    return f"{whole or ''} {above}/{denominator}".strip() if above else str(whole)


def _decimal(size: Decimal, digits: re.Match[str]) -> str:
    whole, decimals = digits[1].rstrip(","), digits[3] or ""
    size, power = size.scaleb(-3 * (len(digits[1]) - len(whole) + len(digits[4]))), 0
    unit = Decimal(10) ** -len(decimals)
    if digits[5] and size:
        step = len(whole) if "#" in whole else 1  # ##0.0E+0 keeps to thousands
        power = size.adjusted() // step * step
        power += step * (_EXACT.quantize(size.scaleb(-power), unit) >= 10**step)
    before, _, after = f"{_EXACT.quantize(size.scaleb(-power), unit):{',' * (',' in whole)}f}".partition(".")
    shown = before.lstrip("0").zfill(whole.count("0")) + (digits[2] or "")
    shown += after.rstrip("0").ljust(decimals.count("0"), "0")
    if digits[5]:
        shown += f"{digits[5]}{'-' if power < 0 else digits[6].strip('-')}{abs(power):0{digits[7].count('0')}}"
    return shown

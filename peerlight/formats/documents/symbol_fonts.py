"""Fonts that draw other signs in place of letters: an "m" set in Symbol is a μ."""

from mammoth.docx.dingbats import dingbats

FONTS = {font.casefold(): font for font, _ in dingbats} | {"symbolmt": "Symbol", "symbol mt": "Symbol"}
# Office also stores these fonts' characters in the private-use area, this far up.
PRIVATE_USE = range(0xF020, 0xF100)


def is_symbol_font(font: str) -> bool:
    return font.strip().casefold() in FONTS


def as_unicode(text: str, font: str) -> str:
    """What the text looks like in this font. Where the font was lost, a private-use character is taken for Symbol's."""
    name = FONTS.get(font.strip().casefold())
    return "".join(_sign(character, name) for character in text)


def _sign(character: str, font: str | None) -> str:
    code = ord(character)
    if code in PRIVATE_USE:
        return chr(dingbats.get((font or "Symbol", code - 0xF000), code))
    return chr(dingbats.get((font, code), code)) if font and not character.isspace() else character

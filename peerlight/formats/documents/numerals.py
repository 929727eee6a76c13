"""The numbers and letters of lists."""

from string import ascii_lowercase

ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def numeral(number: int, kind: str) -> str:
    """`kind` is a value of <ol type>."""
    if kind in ("a", "A") and 0 < number <= 26 * 30:
        rounds, place = divmod(number - 1, 26)
        text = ascii_lowercase[place] * (rounds + 1)
    elif kind in ("i", "I") and 0 < number < 4000:
        text = ""
        for value, sign in ROMAN:
            count, number = divmod(number, value)
            text += sign * count
    else:
        return str(number)
    return text.upper() if kind.isupper() else text

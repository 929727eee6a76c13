"""The one rounding of figures that people read: a half goes up, as in `floatformat` and in a spreadsheet.

`round`, "%.0f" and `widthratio` send a half to the even neighbour, so they would make 5 of 8 into 62%.
"""

from decimal import ROUND_HALF_UP, Decimal


def rounded(value: float, digits: int = 0) -> float:
    return float(Decimal(str(value)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP))


def whole_percent(part: float, whole: float = 1) -> int:
    """0 of nothing is 0."""
    return int(rounded(100 * part / whole)) if whole else 0

import unicodedata

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """Text with composed accents, from UTF-8, Windows-1252 or any encoding with a byte-order mark."""
    return unicodedata.normalize(
        "NFC", UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )

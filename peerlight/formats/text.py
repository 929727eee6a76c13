import unicodedata

from bs4.dammit import UnicodeDammit


def decode(data: bytes, declared: str = "") -> str:
    """Text with composed accents, from UTF-8, a declared encoding, Windows-1252, or one with a byte-order mark."""
    encodings = ["utf-8", declared or "windows-1252", "windows-1252"]
    return unicodedata.normalize("NFC", UnicodeDammit(data, user_encodings=encodings).unicode_markup or "")

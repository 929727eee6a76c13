"""Translatable messages for code that knows nothing of Django. They are English until a site supplies a translator.

The functions have gettext's names, which are what the catalogues are extracted by. Call `gettext` where a message is
made. Mark a constant with `gettext_noop`, and pass it through `gettext` where it is used.
"""

from gettext import NullTranslations
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...


_translator: Translator = NullTranslations()


def use_translator(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def gettext_noop(message: str) -> str:
    return message


def grouped(number: int) -> str:
    # Translators: what separates thousands, as in 20,000.
    return f"{number:,}".replace(",", gettext(","))


def on_line(number: int | None) -> str:
    return gettext("line %(number)d") % {"number": number} if number else ""

"""Refusing, before any field sees it, text that JSON and URLs can carry but a database or a reply cannot."""

import re
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")


def require_text(data: object) -> None:
    """Looks at every key and value, however deep."""
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += item.items()
        elif isinstance(item, (list, tuple)):
            waiting += item
        elif isinstance(item, str) and (found := NOT_TEXT.search(item)):
            raise ParseError(_("The request holds U+%(code)04X, which is not text.") % {"code": ord(found[0])})


class TextParser(JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError(_("The request is nested too deeply.")) from error
        require_text(data)
        return data

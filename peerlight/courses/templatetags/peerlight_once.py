"""`{% once name=value %}…{% endonce %}` renders its body once for those values, and repeats it for everyone after.

A class sees nearly the same page, and rendering it was half of a student's request. The body gets the named values and
the course's id, and nothing else, so it cannot go stale or show one person what was meant for another.
"""

import secrets
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
from django.urls import get_script_prefix
from django.utils.encoding import escape_uri_path
from django.utils.html import escape
from django.utils.translation import get_language

from peerlight.courses.web.script_prefix import script_prefix

register = template.Library()

BODIES_KEPT = 2000
# Each visitor from an LMS has a prefix of their own on every address, so a kept body holds this in its place.
ANY_PREFIX = f"/{secrets.token_hex(8)}/"


class Once(template.Node):
    def __init__(self, values: dict[str, FilterExpression], nodelist: NodeList) -> None:
        self.values, self.nodelist = values, nodelist

    def render(self, context: template.Context) -> str:
        member = getattr(context.get("request"), "peerlight_member", None)
        values = [value.resolve(context) for value in self.values.values()]
        body = _body(self, context.template, get_language(), member and member.course_id, *values)
        return body.replace(ANY_PREFIX, _in_a_link(get_script_prefix())) if ANY_PREFIX in body else body


@register.tag
def once(parser: Parser, token: Token) -> Once:
    words = token.split_contents()[1:]
    values = token_kwargs(words, parser)
    if words:
        raise template.TemplateSyntaxError("'once' takes only name=value.")
    nodelist = parser.parse(("endonce",))
    parser.delete_first_token()
    return Once(values, nodelist)


@lru_cache(BODIES_KEPT, typed=True)
def _body(node: Once, page: template.Template, language: str, course_id: int | None, *values: object) -> str:
    _require_plain(values)
    request = SimpleNamespace(peerlight_member=course_id and SimpleNamespace(course_id=course_id))
    context = template.Context(dict(zip(node.values, values, strict=True), request=request))
    with script_prefix(ANY_PREFIX), context.bind_template(page), context.render_context.push_state(page):
        return node.nodelist.render(context)


def _require_plain(value: Any) -> None:
    """A row, for one, still equals itself after it has been edited."""
    if isinstance(value, tuple | frozenset):
        for part in value:
            _require_plain(part)
    elif not isinstance(value, str | int | None):
        raise TypeError(f"'once' takes text, whole numbers and tuples of them, not {type(value).__name__}.")


def _in_a_link(prefix: str) -> str:
    return prefix if prefix == "/" else escape(escape_uri_path(prefix))

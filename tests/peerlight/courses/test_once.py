from itertools import count
from types import SimpleNamespace

import pytest
from django.template import Context, Template, TemplateSyntaxError
from django.utils import translation
from django.utils.safestring import mark_safe

from peerlight.courses.models import Course
from peerlight.courses.templatetags.peerlight import register
from peerlight.courses.web.script_prefix import script_prefix


def renderer(source):
    template = Template("{% load i18n peerlight peerlight_once %}" + source)

    def render(course_id=1, **values):
        request = SimpleNamespace(peerlight_member=SimpleNamespace(course_id=course_id, name="Private"))
        return template.render(Context({"request": request, **values}))

    return render


def test_a_body_is_rendered_once_for_each_value(monkeypatch):
    calls = count(1)
    monkeypatch.setitem(register.filters, "counted", lambda text: f"{text}{next(calls)}")
    render = renderer("{% once word=word %}{{ word|counted }}{% endonce %}")
    assert [render(word=word) for word in "abab"] == ["a1", "b2", "a1", "b2"]


def test_a_body_sees_nothing_that_was_not_named():
    render = renderer("{% once %}[{{ secret }}{{ request.peerlight_member.name }}]{% endonce %}{{ secret }}")
    assert render(secret="key") == "[]key"


def test_links_follow_the_course_and_each_visitors_prefix():
    render = renderer("{% once %}{% course_url 'course' %}{% endonce %}")
    for prefix in ("/visit/first/", "/visit/second/", "/"):
        with script_prefix(prefix):
            assert [render(1), render(2)] == [f"{prefix}courses/1/", f"{prefix}courses/2/"]


def test_each_language_has_its_own_body():
    render = renderer("{% once %}{% translate 'Continue' %}{% endonce %}")
    with translation.override("fr"):
        assert render() == "Continuer"
    assert render() == "Continue"


def test_text_is_escaped_even_after_the_same_words_came_marked_as_safe():
    render = renderer("{% once text=text %}{{ text }}{% endonce %}")
    assert [render(text=mark_safe("<b>")), render(text="<b>")] == ["<b>", "&lt;b&gt;"]


@pytest.mark.parametrize("value", [Course(pk=1), ("title", Course(pk=1)), ["a list"]])
def test_whatever_could_change_unseen_is_refused(value):
    with pytest.raises(TypeError):
        renderer("{% once value=value %}{{ value }}{% endonce %}")(value=value)


def test_a_value_needs_a_name():
    with pytest.raises(TemplateSyntaxError, match="name=value"):
        renderer("{% once value %}{% endonce %}")

from django.template import Context, Template
from hypothesis import given
from hypothesis import strategies as st

from peerlight.formats.numbers import rounded, whole_percent

BOTH_WAYS = Template("{% load peerlight %}{% percent part whole %} {{ percent|floatformat:0 }}")


def test_a_half_goes_up():
    assert [whole_percent(5, 8), whole_percent(1, 8), whole_percent(0.625), whole_percent(0, 0)] == [63, 13, 63, 0]
    assert [rounded(6.25, 1), rounded(3.125, 2), rounded(-12.5)] == [6.3, 3.13, -13]


@given(st.integers(0, 400), st.integers(1, 400))
def test_python_and_templates_round_alike(part, whole):
    expected = (200 * part + whole) // (2 * whole)
    assert whole_percent(part, whole) == expected
    context = Context({"part": part, "whole": whole, "percent": 100 * part / whole})
    assert BOTH_WAYS.render(context) == f"{expected} {expected}"

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django import forms
from django.http import QueryDict
from django.utils.http import urlencode
from hypothesis import given
from hypothesis import strategies as st

from peerlight.courses.web.forms import Form, LongText
from peerlight.courses.writes.basis import Conflict, basis_of, merge, require_current
from peerlight.courses.writes.basis_forms import Based

records = st.fixed_dictionaries(dict.fromkeys("abc", st.sampled_from([None, "", "x", "é\ud800", 2, 2.5, [1, 2]])))


@given(seen=records, sent=records, current=records)
def test_a_write_keeps_both_sides_changes_or_names_the_clash(seen, sent, current):
    clashing = {name for name in seen if seen[name] != sent[name] != current[name] != seen[name]}
    basis = basis_of(seen)
    if clashing:
        with pytest.raises(Conflict) as caught:
            merge(basis, sent, current)
        assert caught.value.current == {name: current[name] for name in clashing}
        assert caught.value.sent == {name: sent[name] for name in clashing}
        basis = caught.value.basis
    assert merge(basis, sent, current) == {n: current[n] if sent[n] == seen[n] else sent[n] for n in seen}


def test_a_write_with_no_basis_stands():
    assert merge(None, {"a": 1}, {"a": 2}) == {"a": 1}


def test_equal_values_have_one_basis():
    noon = datetime(2030, 1, 1, 12, tzinfo=UTC)
    assert basis_of({"at": noon, "n": 2}) == basis_of({"at": noon.astimezone(ZoneInfo("America/Toronto")), "n": 2.0})


@pytest.mark.parametrize("sent", [{}, {"a": 1, "b": 5}])
def test_values_that_go_together_are_not_merged(sent):
    with pytest.raises(Conflict) as caught:
        require_current(basis_of({"a": 1, "b": 1}), sent, {"a": 2, "b": 1})
    assert caught.value.current == {"a": 2}
    require_current(caught.value.basis, sent, {"a": 2, "b": 1})


class NoteForm(Based, Form):
    text = LongText(required=False)
    size = forms.ChoiceField(choices=[("s", "Small"), ("m", "Medium"), ("l", "Large")])
    is_on = forms.BooleanField(required=False)


SEEN = {"text": "one\ntwo", "size": "s", "is_on": True}


def posted(stored, basis=None, **fields):
    page = {"text": "one\r\ntwo", "size": "s", "is_on": "on", "basis": basis or NoteForm(initial=SEEN).basis}
    return NoteForm(QueryDict(urlencode(page | fields)), initial=stored)


def test_fields_that_a_stale_form_left_alone_take_the_newer_values():
    form = posted({"text": "", "size": "s", "is_on": False}, size="l")
    assert form.is_valid()
    assert form.cleaned_data == {"text": "", "size": "l", "is_on": False}


def test_a_form_shows_both_sides_and_then_saves_knowingly():
    stored = SEEN | {"text": "<theirs>", "size": "m"}
    form = posted(stored, text="mine", size="l")
    assert not form.is_valid()
    assert form.conflicts == (("Text", "<theirs>"), ("Size", "Medium"))
    assert all(part in str(form) for part in ("&lt;theirs&gt;", "mine</textarea>", form.basis))
    again = posted(stored, form.basis, text="mine", size="l")
    assert again.is_valid()
    assert again.cleaned_data["text"] == "mine"

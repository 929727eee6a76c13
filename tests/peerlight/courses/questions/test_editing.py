"""An edit must not change what a student answered. A right final answer earns 100, and a wrong one 50."""

from dataclasses import replace
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import lxml.html
import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.events import grades_changed
from peerlight.courses.grading.adjustments import adjust
from peerlight.courses.grading.grades import grade_assignment
from peerlight.courses.models import Assignment, Attempt, AuditEntry, Question, QuestionVersion
from peerlight.courses.questions.editing import Intent, Undecided
from peerlight.courses.questions.rewording import is_slip, pair_choices
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, draft_of, save_question
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, Classroom
from tmpi_curation.models import Explanation

STEM = "Which is the unit of power?"


def drafts(*texts):
    """A star marks the key."""
    return [ChoiceDraft(text.lstrip("*"), text.startswith("*")) for text in texts]


class Units(Classroom):
    def __init__(self, *texts, picks=()):
        super().__init__()
        self.question = save_question(self.question, QuestionDraft(STEM, drafts(*texts)))
        self.students = [self.finished(text) for text in picks]

    @property
    def stored(self):
        return Question.objects.get(pk=self.question.pk)

    @property
    def ids(self):
        return {option.text: option.id for option in self.stored.version.option_list}

    def finished(self, text):
        student = self.answered(self.ids[text], WRONG_TEXTS[0], shared=False)
        student.act("finish")
        return student

    def grades(self):
        grades = grade_assignment(self.assignment, for_staff=True)
        return [grades[student.member.pk].percent for student in self.students]

    def patch(self, *texts, changes=None, **fields):
        if texts:
            fields["choices"] = [{"text": each.text, "correct": each.is_correct} for each in drafts(*texts)]
        for position, change in (changes or {}).items():
            fields["choices"][position]["change"] = change
        return self.teacher.api("patch", "api_question", self.question.pk, **fields)

    def audited(self):
        return list(AuditEntry.objects.order_by("pk").values_list("kind", "before", "after"))


class Tab:
    """The editor, which sends back what its page holds."""

    def __init__(self, room):
        self.room, self.page = room, room.teacher.get("edit_question", room.question.pk)

    @property
    def form(self):
        return next(form for form in lxml.html.fromstring(self.page.text).forms if "stem" in form.fields)

    def press(self, action="save", **fields):
        data = dict(self.form.form_values()) | {name.replace("__", "-"): value for name, value in fields.items()}
        self.page = self.room.teacher.post("edit_question", self.room.question.pk, action=action, **data)
        return self

    def retype(self, *texts, action="save", **fields):
        for row, choice in enumerate(drafts(*texts)):
            fields |= {f"choice-{row}-text": choice.text, f"choice-{row}-is_correct": "on" * choice.is_correct}
        return self.press(action, **fields)

    @property
    def is_saved(self):
        return "Question saved" in self.page.text

    @property
    def effects(self):
        radios = self.form.xpath(".//input[@name='earlier_answers']")
        return {radio.get("value"): radio.getparent().findtext(".//em") for radio in radios}


def marked_correct(page):
    rows = lxml.html.fromstring(page.text).xpath("//li[@class='option correct']//*[contains(@class, 'option-text')]")
    return [row.text_content().strip() for row in rows]


def test_an_overtyped_choice_that_becomes_the_key_leaves_its_pickers_wrong(db):
    room = Units("*Joule", "Newton", "Volt", picks=["Volt", "Joule"])
    tab = Tab(room).retype("Joule", "Newton", "*Watt")
    assertContains(tab.page, "You changed “Volt” to “Watt”")
    assert tab.press(choice__2__change="different").effects == {
        "corrected_key": "1 grade would fall.",
        "credit_for_all": "1 grade would rise.",
        "new_meaning": "No grade would change.",
    }
    assert (room.grades(), room.stored.version.number, room.audited()) == ([50, 100], 2, [])
    assert tab.press(earlier_answers="corrected_key").is_saved
    assert (room.grades(), room.audited()) == ([50, 50], [("key", "A", "")])
    assertContains(room.teacher.get("audit_trail"), "from A to none of the choices that they were offered")
    assert marked_correct(room.students[0].page()) == []


def test_a_typo_keeps_its_answers_when_it_becomes_the_key(db):
    room = Units("*Joule", "Wat", picks=["Wat", "Wat", "Joule"])
    tab = Tab(room).retype("Joule", "*Watt").press(choice__1__change="typo")
    assert tab.effects["corrected_key"] == "2 grades would rise. 1 grade would fall."
    tab.press(earlier_answers="corrected_key")
    assert (room.grades(), marked_correct(room.students[0].page())) == ([100, 100, 50], ["Wat"])


def test_overtyping_now_and_rekeying_later_gives_no_credit_either(db):
    room = Units("*Joule", "Volt", picks=["Volt"])
    assert Tab(room).retype("*Joule", "Watt").press(choice__1__change="different").is_saved
    assert Tab(room).retype("Joule", "*Watt").press(earlier_answers="corrected_key").is_saved
    assert room.grades() == [50]


@pytest.mark.parametrize(
    ("word", "grades", "audited", "notice"),
    [
        ("corrected_key", [50, 50, 50], [("key", "A", "")], "None of these choices was right"),
        ("credit_for_all", [100, 100, 100], [("credit", False, True), ("key", "A", "")], "full credit"),
        ("new_meaning", [100, 50, 50], [], "The correct answer is marked below"),
    ],
)
def test_adding_the_missing_key_asks_and_tells_the_audit_trail_and_the_lms(
    db, word, grades, audited, notice, monkeypatch
):
    room, heard = Units("*Joule", "Newton", "Volt", picks=["Joule", "Newton", "Volt"]), []

    def listen(assignment, member_ids):
        heard.append((assignment, member_ids))

    monkeypatch.setattr(grades_changed, "functions", (*grades_changed.functions, listen))
    tab = Tab(room).press("add").retype("Joule", "Newton", "Volt", "*Watt")
    assert (tab.is_saved, room.grades(), heard) == (False, [100, 50, 50], [])
    assert tab.press(earlier_answers=word).is_saved
    assert (room.grades(), room.audited(), heard) == (grades, audited, [(room.assignment, None)])
    assertContains(room.students[1].page(), notice)
    assertNotContains(room.students[1].page(), "no single right answer")
    room.students = [room.finished("Joule"), room.finished("Watt")]
    assert room.grades() == [50, 100]


@pytest.mark.parametrize(
    ("word", "grades", "marked"),
    [("corrected_key", [50, 50, 100, 50], ["Watt"]), ("keep_removed", [100, 100, 100, 50], ["Joule", "Watt"])],
)
def test_a_removed_key_stays_right_only_if_the_teacher_says_so(db, word, grades, marked):
    room = Units("*Joule", "Watt", "Volt", picks=["Joule", "Joule", "Watt", "Volt"])
    tab = Tab(room).press("remove-0").retype("*Watt", "Volt")
    assertContains(tab.page, "“Joule” counts as right so far")
    assert tab.effects["corrected_key"] == "1 grade would rise. 2 grades would fall."
    tab.press(earlier_answers=word)
    assert (room.grades(), marked_correct(room.students[0].page())) == (grades, marked)
    seen = room.students[0].page().context["result"].tallies
    report = room.teacher.get("question_report", room.question.pk).context["asking"].tallies
    assert {row.option.text: row.first_percent for row in seen} == {"Joule": 50, "Watt": 25, "Volt": 25}
    assert [(row.is_correct, row.first_percent) for row in report] == [(r.is_correct, r.first_percent) for r in seen]
    assert Tab(room).press(title="Power").is_saved and room.grades() == grades


def test_a_removed_choice_that_is_typed_again_has_its_answers_back(db):
    room = Units("*Joule", "Volt", "Watt", picks=["Watt"])
    assert room.patch("*Joule", "Volt").status_code == 200
    assert room.patch("Joule", "Volt", "*Watt", earlier_answers="corrected_key").status_code == 200
    assert room.grades() == [100]


@pytest.mark.parametrize(
    ("texts", "fields"),
    [
        (("Volt", "Newtno", "*Joule"), {}),
        (("*Joule.", "Newton", "Volt"), {}),
        (("*Joule", "Newtno", "Ampere"), {}),
        (("*Joule", "Newtno", ""), {}),
        ((), {"stem": "Which is the SI unit of power?", "tags": "units", "expert_explanation": "Work over time."}),
        (("*Joule", "Newtno", "*Volt"), {}),
        (("Joule", "*Newtno", "Volt"), {"start_afresh": "on"}),
    ],
)
def test_a_harmless_edit_is_one_click(db, texts, fields):
    room = Units("*Joule", "Newtno", "Volt", picks=["Joule", "Newtno"])
    assert Tab(room).retype(*texts, **fields).is_saved
    assert room.grades() == [100, 50]


def test_the_effect_allows_for_overrides_and_counts_those_still_reviewing(db):
    room = Units("*Joule", "Watt", picks=["Joule", "Joule"])
    adjust(room.assignment, room.students[0].member, 80, "An appeal")
    room.answered(room.ids["Watt"], RIGHT_TEXTS[0])
    assert Tab(room).retype("Joule", "*Watt").effects["corrected_key"] == (
        "1 grade would fall. 1 answer from a student who has not finished would count differently."
    )
    Assignment.objects.update(due_at=timezone.now() - timedelta(days=1))
    Attempt.objects.update(answered_at=timezone.now() - timedelta(days=2))
    assert Tab(room).retype("Joule", "*Watt").effects["corrected_key"] == "1 grade would rise. 1 grade would fall."


def test_going_back_keeps_the_typing_and_forgets_the_decision(db):
    room = Units("*Joule", "Volt", picks=["Volt"])
    tab = Tab(room).retype("Joule", "*Watt", stem="Power?").press(choice__1__change="typo").press("back")
    assert (tab.form.fields["stem"].strip(), room.stored.version.stem) == ("Power?", STEM)
    assertContains(tab.press().page, "You changed “Volt” to “Watt”")


def test_credit_for_all_needs_no_edit_outlasts_a_rekey_and_can_be_taken_back(db):
    room = Units("*Joule", "Watt", "Volt", picks=["Joule", "Watt", "Volt"])
    assert Tab(room).press("decide").press("decide", earlier_answers="credit_for_all").is_saved
    assert room.patch("Joule", "*Watt", "Volt").status_code == 200
    assert room.grades() == [100, 100, 100]
    assertContains(room.teacher.get("question", room.question.pk), "Full credit for every answer")
    tab = Tab(room).press("decide")
    assert tab.effects["end_credit"] == "2 grades would fall."
    tab.press("decide", earlier_answers="end_credit")
    assert (room.grades(), room.audited()[-1]) == ([50, 100, 50], ("credit", True, False))


def test_an_opinion_question_that_gains_a_new_key_is_audited(db):
    room = Units("Joule", "Volt", picks=["Joule"])
    assert room.patch("Joule", "Volt", "*Watt").status_code == 409
    room.patch("Joule", "Volt", "*Watt", earlier_answers="corrected_key")
    assert (room.grades(), room.audited()) == ([50], [("credit", True, False)])


def test_a_correction_leaves_answers_to_an_earlier_meaning_alone(db):
    room = Units("*Joule", "Watt", picks=["Joule"])
    room.patch("Joule", "*Watt", stem="And of heat flow?", start_afresh=True)
    room.students.append(room.finished("Watt"))
    assert room.patch("Joule", "Watt", "*Lumen", earlier_answers="corrected_key").status_code == 200
    assert room.grades() == [100, 50]


def test_someone_reviewing_an_older_version_is_offered_and_marked_on_that_version(db):
    room = Units("*Joule", "Volt")
    draft = draft_of(room.stored)
    save_question(
        room.stored, replace(draft, choices=[draft.choices[0], ChoiceDraft("Volt", samples=[WRONG_TEXTS[1]])])
    )
    slow, answer = room.enrol(), {"version": 2, "choice": room.ids["Joule"], "text": WRONG_TEXTS[0], "is_shared": True}
    slow.client.post(room.url("peer_question", room.activity.pk), {"action": "answer"} | answer)
    room.patch("Joule", "*Watt", changes={1: "different"}, earlier_answers="corrected_key")
    room.answered(room.ids["Watt"], RIGHT_TEXTS[0])
    room.work()
    slow.page()
    assert [item.explanation.text for item in slow.shown()] == [WRONG_TEXTS[1]]
    slow.act("vote", pick=1)
    room.students = [slow]
    assert room.grades() == [50]


def test_explanations_from_an_earlier_term_do_not_move_to_another_choice_unasked(db):
    room = Units("*Joule", "Volt")
    Explanation.objects.create(question=room.question, choice_id=room.ids["Volt"], text="Why not", origin="earlier")
    assertContains(Tab(room).retype("*Joule", "Watt").page, "You changed “Volt” to “Watt”")


@pytest.mark.parametrize(
    "first", [{"changes": {0: "typo"}}, {"changes": {0: "different"}, "earlier_answers": "keep_removed"}]
)
def test_the_api_asks_about_a_rewording_without_ids_and_a_later_rekey_reaches_it(db, first):
    room = Units("*Joule", "Watt", picks=["Joule"])
    refused = room.patch("*The joule", "Watt", is_shared=True)
    assert (refused.status_code, room.stored.is_shared) == (409, False)
    assert refused.json()["choices"] == [{"position": 0, "id": room.ids["Joule"], "was": "Joule", "now": "The joule"}]
    assert (room.patch("*The joule", "Watt", **first).status_code, room.grades()) == (200, [100])
    if "earlier_answers" in first:
        assert room.patch("The joule", "*Watt").status_code == 409
        room.patch("The joule", "*Watt", earlier_answers="corrected_key")
    else:
        room.patch("The joule", "*Watt")
    assert room.grades() == [50]


@pytest.mark.parametrize(("text", "status"), [("The volt", 200), ("Watt", 409), ("Volt 2", 409)])
def test_an_id_names_a_rewording_only_where_the_text_is_alike(db, text, status):
    room = Units("*Joule", "Volt", picks=["Volt"])
    record = room.teacher.api("get", "api_question", room.question.pk).json()
    record["choices"][1]["text"] = text
    assert room.patch(**record).status_code == status


def test_the_api_gives_each_options_effect_and_saves_nothing_in_doubt_or_in_a_preview(db):
    room = Units("*Joule", "Watt", picks=["Joule", "Watt", "Watt"])
    options = [
        {"value": "corrected_key", "rise": 2, "fall": 1, "unfinished": 0},
        {"value": "credit_for_all", "rise": 2, "fall": 0, "unfinished": 0},
        {"value": "new_meaning", "rise": 0, "fall": 0, "unfinished": 0},
    ]
    for fields, status in (({"preview": True}, 200), ({"stem": "Which is not a unit of energy?"}, 409)):
        response = room.patch("Joule", "*Watt", **fields)
        assert (response.status_code, response.json()["options"]) == (status, options)
    assert room.patch("Joule", "Watt").status_code == 409
    assert room.patch(start_afresh=True, earlier_answers="credit_for_all").status_code == 400
    assert (room.grades(), room.audited()) == ([100, 50, 50], [])


def test_a_rekey_after_the_question_was_reworded_is_in_doubt(db):
    room = Units("*Joule", "Watt", picks=["Joule"])
    room.patch(stem="Which is not a unit of energy?")
    with pytest.raises(Undecided):
        save_question(room.stored, replace(draft_of(room.stored), choices=drafts("Joule", "*Watt")), Intent())


def test_two_teachers_edits_of_different_parts_are_both_kept(db):
    room = Units("*Joule", "Watt", picks=["Watt"])
    first, second = Tab(room), Tab(room)
    first.retype("Joule", "*Watt", tags="units").press(earlier_answers="corrected_key")
    assert second.press("add").press(stem="Power is in what?").is_saved
    draft = draft_of(room.stored)
    assert (draft.stem, draft.title, draft.tags, room.grades()) == ("Power is in what?",) * 2 + (["units"], [100])


def test_two_edits_of_one_part_are_both_shown_until_the_second_is_saved_again(db):
    room = Units("*Joule", "Watt")
    first, second = Tab(room), Tab(room)
    first.retype("Joule", "*Watt", stem="First wording", label="Kept")
    second.retype("*Joule", "Volt", stem="Second wording")
    for text in ("First wording", "B. Watt (correct)", "Second wording", "Volt"):
        assertContains(second.page, text)
    assert room.stored.version.stem == "First wording"
    assert second.press().is_saved
    assert (room.stored.version.stem, room.stored.label, list(room.ids)) == (
        "Second wording",
        "Kept",
        ["Joule", "Volt"],
    )


def test_a_record_sent_back_to_the_api_does_not_undo_a_newer_key(db):
    room = Units("*Joule", "Watt", picks=["Watt"])
    record = room.teacher.api("get", "api_question", room.question.pk).json()
    room.patch("Joule", "*Watt", label="Theirs")
    clash = room.patch(**record | {"label": "Mine"})
    assert (clash.status_code, clash.json()["current"]) == (409, {"label": "Theirs"})
    assert room.patch(**record | {"label": "Mine", "basis": clash.json()["basis"]}).json()["label"] == "Mine"
    assert room.grades() == [100]


def test_samples_chosen_for_a_choice_that_has_since_gone_are_not_dropped_in_silence(db):
    room = Units("*Joule", "Volt")
    ticked = {f"choice-{room.ids['Volt']}": "It is electrical."}
    room.patch("*Joule", "Watt")
    assertContains(room.teacher.post("import_samples", room.question.pk, confirm="", **ticked), "just been edited")


def test_the_upgrade_names_credit_that_the_first_release_gave_and_keeps_it(db):
    room = Units("*Joule", "Volt", picks=["Joule", "Volt"])
    room.patch("Joule", "Volt", "*Watt", earlier_answers="corrected_key")
    room.patch("*Ohm", "Lux", start_afresh=True)
    QuestionVersion.objects.update(meaning=1, marking="key")
    migration = import_module("peerlight.courses.migrations.0003_describe_stored_versions")
    migration.describe(apps, SimpleNamespace(connection=connection))
    versions = room.stored.versions.filter(number__gt=1).order_by("number")
    assert list(versions.values_list("meaning", "marking")) == [(2, "all"), (2, "key"), (4, "key")]
    assert room.grades() == [100, 100]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Jouel", "Joule", True),
        ("It acelerates", "It  accelerates.", True),
        ("Joule", "Jouel", False),
        ("A neuron", "A neutron", False),
        ("It is casual", "It is causal", False),
        ("An alkane", "An alkene", False),
        ("It is symmetric", "It is asymmetric", False),
        ("It rises", "It never rises", False),
        ("1000 m", "10000 m", False),
        ("5 mW", "5 MW", False),
        (r"$\cos x$", r"$\cosh x$", False),
        ("Louis XVII", "Louis XVIII", False),
    ],
)
def test_only_a_slip_of_the_fingers_passes_for_a_typo_unasked(old, new, expected):
    assert is_slip(old, new) is expected


texts = st.lists(st.sampled_from(["Joule", "The joule", "Watt", "Watts", "Volt", "Ohm"]), unique=True)


@given(old=texts, new=texts, ids=st.lists(st.none() | st.integers(1, 8), min_size=6, max_size=6))
def test_no_earlier_choice_is_continued_twice_and_the_same_text_always_is(old, new, ids):
    offered = dict(enumerate(old, start=1))
    paired = pair_choices([ChoiceDraft(text, id=pk) for text, pk in zip(new, ids, strict=False)], offered, {})
    kept = list(filter(None, paired))
    assert len(kept) == len(set(kept)) and set(kept) <= set(offered)
    assert all(offered[pk] == text for text, pk in zip(new, paired, strict=True) if text in old)

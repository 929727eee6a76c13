import pytest
from hypothesis import given
from hypothesis import strategies as st

from peerlight.courses.copying.next_term import roll_over
from peerlight.courses.privacy.personal import erase_member
from peerlight.jobs.models import Embedding
from peerlight.ml.encoder import text_digest
from tests.tmpi_curation.privacy.test_privacy import everything_stored
from tmpi_curation.models import Explanation
from tmpi_curation.text.screening.names import redact_name


@pytest.mark.parametrize(
    ("name", "others", "text", "redacted"),
    [
        ("Émilie Côté", [], "EMILIE COTE and I agree. Émilie's idea.", "[…] and I agree. […]'s idea."),
        ("Émilie Côté", [], "E\u0301milie  Co\u0302te\u0301 said x²", "[…] said x²"),
        ("O'Brien, Jean-Luc", [], "Ask Jean-Luc O'Brien.", "Ask […]."),
        ("Priya Nair", ["Priya Shah"], "Priya Nair told Priya Shah. Nair knows.", "[…] told Priya Shah. […] knows."),
        ("Priya Nair", ["Priya Shah"], "Priya told me.", "Priya told me."),
        ("Priya Nair", ["Priya Nair"], "Priya Nair told me.", "Priya Nair told me."),
        ("Will Young", [], "Will Young says it will fit Young's law.", "[…] says it will fit Young's law."),
        ("Marie Roy", [], "Marie told me of Marie Curie.", "[…] told me of Marie Curie."),
        ("Sam Newton", [], "Newton found that forces pair up.", "Newton found that forces pair up."),
    ],
)
def test_the_name_alone_goes(name, others, text, redacted):
    assert redact_name(text, name, others, frozenset()) == redacted


@given(st.text(max_size=40), st.text(max_size=40))
def test_any_text_around_the_name_is_kept(before, after):
    assert redact_name(f"{before}. Priya Nair; {after}", "Priya Nair", [], frozenset()) == f"{before}. […]; {after}"


def test_erasure_takes_the_name_out_of_all_that_others_wrote(classroom):
    erased = classroom.enrol(name="Émilie Zabrowski").member
    classroom.enrol(name="Émilie Tran")
    text = "Emilie Zabrowski told Émilie Tran that the forces are equal."
    author = classroom.answered(classroom.right, text)
    classroom.work()
    assert author.explanation.withheld_for == "classmate_name"
    Explanation.objects.filter(author=author.member).update(rewritten_text="As Zabrowski says, they match.")
    Embedding.objects.get_or_create(digest=text_digest(text), defaults={"vector": b"0"})
    classroom.teacher.post("comment", author.explanation.pk, text="Do not name Zabrowski.")
    classroom.teacher.post("decide", author.explanation.pk, decision="approved")
    author.post("my_data", allows_reuse="on")
    roll_over(classroom.course, classroom.teacher.member.user, title="Winter", carries_explanations=True)

    erase_member(erased)
    assert "Zabrowski" not in everything_stored()
    assert not Embedding.objects.filter(digest=text_digest(text)).exists()
    assert [row.text for row in author.member.explanations.all()] == 2 * [
        "[…] told Émilie Tran that the forces are equal."
    ]


def test_erasure_takes_out_an_address_that_only_the_class_list_had(classroom):
    erased = classroom.enrol().member
    erased.email = "kiwi77@example.org"
    erased.save(update_fields=["email"])
    author = classroom.answered(classroom.right, "The forces are equal, as kiwi77@example.org told me.")
    erase_member(erased)
    assert author.member.explanations.get().text == "The forces are equal, as […] told me."

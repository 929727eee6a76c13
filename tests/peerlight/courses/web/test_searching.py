import pytest
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from peerlight.courses.models import Member
from peerlight.courses.web.searching import people_matching
from tests.classroom import make_user, signed_in


@pytest.mark.parametrize(
    ("name", "query", "is_found"),
    [
        ("Émilie Côté", "emilie", True),
        ("Émilie Côté", "CÔTÉ", True),
        ("Émilie Côté", "cote, emi", True),
        ("E\u0301milie Co\u0302te\u0301", "côté", True),
        ("Emilie Cote", "ÉMILIE", True),
        ("Søren Strauß", "soren strauss", True),
        ("Łucja O\u2019Brien", "lucja o'brien", True),
        ("Nguyễn Đức", "nguyen duc", True),
        ("Ольга", "ОЛЬГА", True),
        ("김민준", "민준", True),
        ("Émilie Côté", "emilie roy", False),
        ("Émilie Côté", "e.ilie", False),
        ("Émilie Côté", "%", False),
    ],
)
def test_case_and_accents_do_not_matter(classroom, name, query, is_found):
    member = classroom.enrol(name=name).member
    assert Member.objects.filter(people_matching(query), pk=member.pk).exists() == is_found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(max_codepoint=0x17F, exclude_characters="\0") | st.sampled_from("\\[]^-(*$"), max_size=12))
def test_any_name_finds_itself(classroom, name):
    Member.objects.update(name=name)
    assert Member.objects.filter(people_matching(name)).exists()


def test_every_search_for_people_takes_names_and_sign_in_emails(classroom):
    wanted, other = classroom.enrol(name="Émilie Côté").member, classroom.enrol(name="Zed Other").member
    admin = signed_in(make_user(is_superuser=True, is_staff=True))
    names = ("people", "gradebook", "api_members", "api_gradebook", "student_reports", "api_student_reports")
    urls = [*map(classroom.url, names), classroom.url("progress", classroom.assignment.pk)]
    urls += [reverse("peerlight:find_student"), reverse("admin:peerlight_courses_member_changelist")]
    for url in urls:
        for query in ("emilie", "CÔTÉ", wanted.user.username.upper()):
            found = admin.get(url, {"q": query}).text
            assert (wanted.name in found, other.name in found) == (True, False), (url, query)


def test_the_admin_finds_an_account_without_its_accents(db):
    wanted, admin = make_user(first_name="Émilie Côté"), make_user(is_superuser=True, is_staff=True)
    page = signed_in(admin).get(reverse("admin:auth_user_changelist"), {"q": "COTE"})
    assert list(page.context["cl"].result_list) == [wanted]

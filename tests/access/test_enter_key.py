"""Enter in a field presses its form's first button, which must never be one that does harm."""

import re

from bs4 import BeautifulSoup

from peerlight.courses.people.membership import invite
from tests.access.test_access import table_for, url_of
from tests.classroom import make_user, signed_in

HARMFUL = re.compile(r"(archive|delete|discard|erase|excuse|hide|remove|revoke|stop|turn .*off|withdraw)\b", re.I)


def harmful_defaults(html):
    page = BeautifulSoup(html, "html.parser")
    for form in page.find_all("form"):
        controls = [
            control
            for control in page.find_all(["input", "button"])
            if (control["form"] == form.get("id") if control.has_attr("form") else control.find_parent("form") is form)
        ]
        fields = [each for each in controls if each.name == "input" and each.get("type") not in ("hidden", "submit")]
        buttons = [each for each in controls if each.get("type", each.name == "button" and "submit") == "submit"]
        if fields and buttons and not buttons[0].has_attr("disabled"):
            label = buttons[0].get_text(strip=True)
            only_shows = all(field.has_attr("readonly") for field in fields)
            cuts_short = form.find("textarea") and buttons[0].get("value") == "answer"
            if only_shows or cuts_short or buttons[0].has_attr("data-confirm") or HARMFUL.match(label):
                yield label


def test_the_check_sees_a_harmful_first_button():
    assert list(harmful_defaults("<form><button>Turn the link off</button><input></form>")) == ["Turn the link off"]
    assert list(harmful_defaults("<form><input><button>Save</button><button>Remove</button></form>")) == []


def test_enter_does_no_harm_on_any_page(classroom):
    clients = [classroom.enrol().client, classroom.teacher.client, signed_in(make_user(is_superuser=True))]
    table = table_for(classroom)
    invite(classroom.course, "assistant"), invite(None, "teacher")
    classroom.course.sections.create(name="Monday")
    classroom.answered(classroom.right, "idk")
    classroom.work()
    pages = [
        (name, response.text)
        for name, row in table.items()
        for client in clients
        if row.method == "get" and "api_" not in name
        if (response := client.get(url_of(name, row, classroom.course))).status_code == 200
        if response["Content-Type"].startswith("text/html")
    ]
    assert len(pages) > 100
    assert {(name, label) for name, html in pages for label in harmful_defaults(html)} == set()

"""Every page in the access tables, on a phone: no serious accessibility fault, script error or sideways scrolling."""

from tests.access.test_access import table_for, url_of
from tests.classroom import make_user, signed_in


def test_every_page_is_accessible(visit, classroom, assert_accessible):
    clients = {
        "student": classroom.enrol().client,
        "teacher": classroom.teacher.client,
        "admin": signed_in(make_user(is_superuser=True)),
    }
    table = table_for(classroom)
    classroom.work()
    pages = {
        role: visit("/healthz", client, viewport={"width": 360, "height": 640}) for role, client in clients.items()
    }
    checked, faults = 0, []
    for name, row in table.items():
        # The API's explorer is a third party's page.
        if row.method != "get" or name == "api_docs":
            continue
        url = url_of(name, row, classroom.course)
        roles = [role for role in ("student", "teacher") if role in row.allowed] or ["admin"]
        for role in roles:
            response = clients[role].get(url)
            if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
                pages[role].goto(url)
                checked += 1
                try:
                    assert_accessible(pages[role])
                except AssertionError as fault:
                    faults.append(f"{name} as {role}: {fault}")
    assert not faults, "\n".join(faults)
    assert checked > 60

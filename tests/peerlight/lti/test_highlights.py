from uuid import uuid4

from highlights.annotations.marking import save_highlight
from highlights.models import Reading
from highlights.readings.importing import save_pasted


def test_downloaded_highlights_do_not_hold_the_visits_key(school):
    school.teacher()
    tab = school.open()
    reading = Reading(course=tab.course, title="Ice")
    save_pasted(reading, "Ice floats.")
    save_highlight(tab.member, reading, uuid4(), version=1, start=0, end=3, colour="blue")
    [annotation] = tab.get("my_highlights", download="json").json()
    assert annotation["target"]["source"] == f"http://testserver{reading.get_absolute_url()}"

from peerlight.courses.assignments.arranging import remove_activity


def test_only_those_who_had_opened_a_removed_activity_learn_of_it(classroom):
    writing, absent = classroom.enrol(), classroom.enrol()
    writing.page()
    remove_activity(classroom.activity)
    page = writing.answer(classroom.right, "Equal <b>forces</b>.")
    assert page.status_code == 410
    assert "Equal &lt;b&gt;forces&lt;/b&gt;." in page.text
    assert "Your answer is kept" not in page.text
    assert absent.page().status_code == 404

from peerlight.courses.models import Assignment
from tests.peerlight.lti.school import add_question, hidden_value


def test_a_double_click_in_a_visit_places_one_assignment_and_returns_it_both_times(school):
    teacher = school.teacher(deep=True)
    question = add_question(teacher.course)
    token, again = (hidden_value(teacher.get("lti_choose"), "csrfmiddlewaretoken") for _ in range(2))
    assert token != again
    pages = [teacher.post("lti_choose", place=f"question:{question.pk}", csrfmiddlewaretoken=token) for _ in range(2)]
    assert hidden_value(pages[0], "JWT") == hidden_value(pages[1], "JWT")
    assert Assignment.objects.count() == 1

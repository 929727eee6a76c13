from peerlight.courses.copying import Copies, copy_content
from peerlight.courses.models import Attempt, Course


def test_a_copy_has_the_content_and_none_of_the_work(classroom):
    classroom.seed()
    target = Course.objects.create(title="Next term")
    copies = copy_content(Copies(classroom.course, target), [classroom.assignment], [classroom.question])
    question = target.questions.get()
    assert target.assignments.get().live_activities().get() == copies.activities[classroom.activity.pk]
    assert [option.text for option in question.version.option_list if option.id in question.key] == ["Neither"]
    assert not question.explanations.exists()
    assert not Attempt.objects.filter(activity__assignment__course=target).exists()

from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.copying.next_term import roll_over
from peerlight.courses.library.transfer import add_new
from peerlight.courses.models import Attempt, Course, Question
from peerlight.courses.questions.images import image_path, store_image
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, create_questions, draft_of, save_question
from peerlight.courses.questions.searching import search
from peerlight.formats.banks.native import as_record
from tests.banks import png


def test_a_copy_has_the_content_and_none_of_the_work(classroom):
    classroom.seed()
    target = Course.objects.create(title="Next term")
    copies = copy_content(Copies(classroom.course, target), [classroom.assignment], [classroom.question])
    question = target.questions.get()
    assert target.assignments.get().live_activities().get() == copies.activities[classroom.activity.pk]
    assert [option.text for option in question.version.option_list if option.id in question.key] == ["Neither"]
    assert not question.explanations.exists()
    assert not Attempt.objects.filter(activity__assignment__course=target).exists()


def test_a_copy_keeps_samples_tags_and_images_and_is_not_imported_again(classroom):
    image = store_image(classroom.course.pk, png())
    choices = [ChoiceDraft("Up"), ChoiceDraft("Down", True, ["Gravity pulls it down."])]
    draft = QuestionDraft(f"Which **way**? ![An arrow]({image})", choices, tags=["fall"], label="Private", bloom=2)
    original = save_question(Question(course=classroom.course), draft)
    target = Course.objects.create(title="Next term")
    copy_content(Copies(classroom.course, target), questions=[original])
    copy = search(target.questions.all(), "way fall").get()
    assert as_record(draft_of(copy)) == as_record(draft_of(original))
    assert copy.explanations.get().choice_id in copy.key
    assert default_storage.exists(image_path(target.pk, image))
    assert add_new(target, [draft]) == []


def test_copying_takes_no_more_queries_for_more_questions(classroom):
    def queries(count):
        drafts = [
            QuestionDraft(f"{n}?", [ChoiceDraft("a", samples=["So it is."]), ChoiceDraft("b")]) for n in range(count)
        ]
        add_questions(classroom.assignment, create_questions(classroom.course, drafts), "peer")
        with CaptureQueriesContext(connection) as captured:
            roll_over(classroom.course, classroom.teacher.member.user, title="Next term", carries_explanations=True)
        return len(captured)

    assert queries(2) >= queries(12)


def test_next_term_asks_for_a_date_only_where_there_are_dates_to_move(classroom):
    assertContains(classroom.teacher.post("rollover", title="Undated"), "next term&#x27;s course")
    classroom.course.assignments.update(due_at=timezone.now())
    assertContains(classroom.teacher.post("rollover", title="Closed from the start"), "This field is required")


def test_a_course_that_is_over_leaves_what_is_due_and_its_copy_does_not(classroom):
    student, course = classroom.enrol(), classroom.course
    assertContains(student.client.get(reverse("peerlight:due")), classroom.assignment.title)
    fields = {
        "title": course.title,
        "discipline": "physics",
        "time_zone": "UTC",
        "policy": "teaching",
        "method": "choice",
    }
    classroom.teacher.post("course_settings", is_over="on", **fields)
    assert classroom.assignment.title not in student.client.get(reverse("peerlight:due")).text
    assert course.title in student.client.get(reverse("peerlight:home")).text.partition("Past courses")[2]
    assert student.page().status_code == 200
    course.refresh_from_db()
    assert not roll_over(course, classroom.teacher.member.user, title="Next", carries_explanations=False).is_over

from playwright.sync_api import expect

from peerlight.courses.models import Assignment
from tests.classroom import Classroom
from tests.tmpi_curation.comparison.test_comparison import TOLD, UNMARKED, add_simulated_reviews, reviewer
from tmpi_curation.models import Comparison


def test_a_teacher_starts_a_comparison_reads_it_and_stops_it(visit, assert_accessible):
    room = Classroom()
    Assignment.objects.update(**UNMARKED)
    room.seed()
    teacher = visit(room.url("course_settings"), room.teacher.client)
    teacher.get_by_role("link", name="Comparisons").click()
    assert_accessible(teacher)
    teacher.get_by_role("button", name="Start the comparison").click()
    expect(teacher.get_by_text("Too little data to say.")).to_have_count(2)
    room.work()
    student = visit(room.url("peer_question", room.activity.pk), reviewer(room).client)
    expect(student.get_by_text(TOLD)).to_be_visible()

    room.comparison = Comparison.objects.get()
    for arm, turned in (("teaching", 45), ("adaptive", 12)):
        add_simulated_reviews(room, arm, room.wrong, room.right, turned)
        add_simulated_reviews(room, arm, room.wrong, room.wrong, 60 - turned)
        add_simulated_reviews(room, arm, room.right, room.right, 40)
    teacher.on("dialog", lambda dialog: dialog.accept())
    teacher.get_by_role("button", name="Stop the comparison").click()
    expect(teacher.get_by_text("“Sound and typical” turned more wrong answers right.")).to_be_visible()
    teacher.set_viewport_size({"width": 360, "height": 640})
    assert_accessible(teacher)

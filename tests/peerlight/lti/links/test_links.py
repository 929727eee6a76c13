from datetime import timedelta

from django.utils import timezone

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.models import Assignment, Attempt, Question
from peerlight.lti.models import CourseCopy, Platform
from tests.classroom import STEM, make_user, signed_in
from tests.peerlight.lti.lms import DL
from tests.peerlight.lti.school import School, add_question
from tmpi_curation.models import Explanation


def test_a_question_is_placed_with_one_choice_and_opens_directly(school):
    teacher = school.teacher(deep=True)
    question = add_question(teacher.course)
    assert f'value="question:{question.pk}"' in teacher.client.get(teacher.start).text
    item = school.place(teacher, f"question:{question.pk}")
    assert (item["type"], item["title"], item["url"]) == ("ltiResourceLink", STEM, "http://testserver/lti/launch/")
    assert item["lineItem"] == {"label": STEM, "scoreMaximum": 100, "resourceId": item["custom"]["peerlight_link"]}
    student = school.open(custom=item["custom"])
    assert student.start == student.url("peer_question", question.activities.get().pk)


def test_something_new_is_made_while_choosing_and_gives_the_link_its_title(school):
    teacher = school.teacher(deep=True)
    for _ in range(2):
        assert "write" in teacher.post("lti_choose", new="").redirect_chain[0][0]
    holder = Assignment.objects.get()
    add_questions(holder, [add_question(teacher.course)], "peer")
    assert "Place in the LMS" in teacher.get("assignment", holder.pk).text
    assert school.place(teacher, f"assignment:{holder.pk}")["title"] == STEM


def test_the_courses_page_can_be_placed_and_no_column_is_forced_on_the_lms(school):
    item = school.place(school.teacher(deep=True), "course")
    assert "lineItem" not in item
    student = school.open(custom=item["custom"])
    assert student.start == student.url("course")
    asked = school.lms.claims(deep=True)[f"{DL}deep_linking_settings"] | {"accept_lineitem": False}
    school.place_question(**{f"{DL}deep_linking_settings": asked})
    assert "lineItem" not in school.lms.items[-1]


def test_only_a_teacher_chooses_and_only_from_their_course(school, classroom):
    assert "Only this course&#x27;s teachers" in school.launch(deep=True).text
    teacher = school.teacher(deep=True)
    for what in (f"assignment:{classroom.assignment.pk}", f"question:{classroom.question.pk}", "assignment:", "x:1e9"):
        assert teacher.post("lti_choose", place=what).status_code == 404


def test_a_plain_link_leads_its_teacher_to_choose_and_then_gets_a_column(school, lms):
    assert "has not chosen an activity" in school.launch().text
    teacher = school.teacher(custom={"peerlight_link": "$Unknown.variable"})
    assert teacher.start == teacher.url("lti_choose")
    question = add_question(teacher.course)
    teacher.post("lti_choose", place=f"question:{question.pk}", column="on")
    school.work()
    school.open(custom={}).answer(question.activities.get())
    school.work()
    assert (len(lms.columns), lms.gradebook) == (1, {("50", "s1"): 100})


def test_a_hidden_or_removed_assignment_says_so(school):
    _activity, custom = school.place_question()
    Assignment.objects.update(is_published=False)
    assert "has not opened this activity" in school.launch(custom=custom).text
    Assignment.objects.update(is_archived=True)
    assert "has not chosen an activity" in school.launch(custom=custom).text
    teacher = school.teacher(custom=custom)
    assert teacher.start == teacher.url("lti_choose")


def test_a_copied_course_keeps_its_activities_and_none_of_the_work(school, lms):
    activity, custom = school.place_question()
    second = school.place(school.teacher(deep=True), f"question:{activity.question_id}")["custom"]
    school.place_question()
    school.open(custom=custom, column=5).answer(activity)
    Assignment.objects.update(due_at=timezone.now() - timedelta(days=100))
    # The history variables come back unexpanded, as they do from Moodle.
    teacher = school.teacher(course="3", link="8", custom=custom)
    school.open(course="3", link="9", custom=second)
    student = school.open(course="3", link="8", custom=custom, column=6)
    assert [each.due_at for each in teacher.course.assignments.all()] == [None, None]
    copy = teacher.course.questions.get()
    assert (copy.version.stem, len(copy.key)) == (STEM, 1)
    assert not Attempt.objects.filter(question=copy).exists()
    assert not Explanation.objects.filter(question=copy).exists()
    student.answer(copy.activities.earliest("pk"), right=False)
    school.work()
    assert lms.gradebook == {("5", "s1"): 100, ("6", "s1"): 50}


def test_a_student_who_teaches_elsewhere_cannot_copy_the_key_by_pasting_a_link(school):
    _activity, custom = school.place_question()
    school.open(custom=custom)
    forged = custom | {"peerlight_course_history": "2"}
    cheat = school.teacher("s1", course="3", custom=forged)
    assert "which you do not teach" in cheat.client.get(cheat.start).text
    assert "has not been copied" in school.launch(course="3", sub="s2", custom=forged).text
    request = CourseCopy.objects.get()
    assert cheat.post("lti_course", copy=request.pk, allow="").status_code == 404
    school.teacher().post("lti_course", copy=request.pk)
    Platform.objects.update(trusts_copy_history=True)
    school.teacher("s1", course="3", custom=forged)
    assert Question.objects.count() == 1


def test_a_colleague_gets_a_copy_by_consent_or_where_history_is_trusted(school):
    _activity, custom = school.place_question()
    admin, owner = signed_in(make_user(is_superuser=True)), school.teacher()
    deciders = {
        "3": lambda **form: owner.post("lti_course", **form),
        "4": lambda **form: admin.post("/site/lms/", form),
    }
    for course, decide in deciders.items():
        assert not school.teacher(f"t{course}", course=course, custom=custom).course.assignments.exists()
        assert f"“Physics {course}” asks to copy" in owner.get("lti_course").text
        decide(copy=CourseCopy.objects.latest("pk").pk, allow="")
        assert school.open(course=course, custom=custom).course.assignments.count() == 1
    Platform.objects.update(trusts_copy_history=True)
    Assignment.objects.filter(course__lms__context_id="3").update(title="Edited in 3")
    student = school.open(course="5", custom=custom | {"peerlight_course_history": "3,2"})
    assert student.course.assignments.get().title == "Edited in 3"


def test_a_plain_link_is_copied_by_its_history(school):
    teacher = school.teacher(custom={})
    teacher.post("lti_choose", place=f"question:{add_question(teacher.course).pk}")
    copy = school.teacher(course="3", link="9", custom={"peerlight_link_history": "7,1"})
    assert school.open(course="3", link="9", custom={}).course.questions.get().course == copy.course


def test_a_link_never_crosses_registrations(school, lms):
    _activity, custom = school.place_question()
    other = School(lms, client_id="tool-2", trusts_copy_history=True)
    teacher = other.teacher(custom=custom | {"peerlight_course_history": "2"})
    assert teacher.start == teacher.url("lti_choose")
    assert Question.objects.count() == 1

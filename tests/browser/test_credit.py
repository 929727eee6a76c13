from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 800}}


def test_a_student_is_warned_and_rewrites_and_a_teacher_rules(classroom, transactional_db, visit, assert_accessible):
    classroom.answered(classroom.wrong, "idk")
    classroom.answered(classroom.wrong, "")
    page = visit(classroom.activity.get_absolute_url(), classroom.enrol().client, **PHONE)
    page.get_by_label("Neither").check()
    page.get_by_label("Explain why").fill("asdf")
    expect(page.get_by_text("You can send it, but it earns nothing")).to_be_visible()
    page.get_by_role("button", name="Send my answer").click()
    page.get_by_role("button", name="Finish now").click()
    assert_accessible(page)
    page.get_by_role("link", name="Rewrite it for the credit").click()
    page.get_by_label("Explain why").fill("They push on each other, so neither can push more.")
    assert_accessible(page)
    page.get_by_role("button", name="Send my rewrite").click()
    expect(page.get_by_text("Your rewrite counts")).to_be_visible()

    page = visit(classroom.url("credit"), classroom.teacher.client, **PHONE)
    page.get_by_role("button", name="Tick all").click()
    page.get_by_label("Reason, for the record").press_sequentially("a warning week")
    assert_accessible(page)
    page.get_by_role("button", name="Grant the credit").click()
    expect(page.get_by_text("Credit granted for 2 answers")).to_be_visible()
    assert set(classroom.course.audit_entries.values_list("reason", flat=True)) == {"a warning week"}

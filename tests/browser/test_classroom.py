from playwright.sync_api import expect

from tests.classroom import EXPERT, RIGHT_TEXTS, WRONG_TEXTS

PHONE = {"viewport": {"width": 360, "height": 640}}


def answer(page, choice, text):
    page.get_by_role("radio", name=choice).check()
    page.get_by_label("Explain why").fill(text)
    page.get_by_role("button", name="Send my answer").click()


def test_a_live_question_with_a_teacher_a_projector_and_three_students(visit, classroom, assert_accessible):
    teacher = visit(classroom.url("live"), classroom.teacher.client)
    projector = visit(classroom.url("live_projector"), classroom.teacher.client)
    scanned = projector.locator("aside p.muted").inner_text()
    one, two = (visit(scanned, classroom.enrol().client, **PHONE) for _ in range(2))
    expect(one.get_by_text("Keep this page open")).to_be_visible()

    teacher.get_by_role("button", name="Ask now").click()
    answer(one, "Neither", RIGHT_TEXTS[0])
    answer(two, "The truck", WRONG_TEXTS[0])
    expect(projector.locator("#counts dd")).to_have_text(["2 of 2 here"])
    expect(projector.get_by_text("Correct")).to_have_count(0)
    assert_accessible(projector)
    classroom.work()

    two.context.set_offline(True)
    teacher.get_by_role("button", name="Start the review").click()
    one.get_by_text("I stick to my own").click()
    one.get_by_role("button", name="Confirm").click()
    expect(two.get_by_text("No connection. This page")).to_be_visible()
    two.context.set_offline(False)
    latecomer = visit(scanned, classroom.enrol().client, **PHONE)
    answer(latecomer, "The truck", WRONG_TEXTS[1])
    for page in (two, latecomer):
        page.get_by_text(RIGHT_TEXTS[0]).click()
        page.get_by_role("button", name="Confirm").click()
    expect(projector.locator("#counts dd")).to_have_text(["3 of 3 here", "3"])
    assert_accessible(teacher)

    projector.get_by_role("button", name="Reveal the results").click()
    expect(projector.locator("tr", has_text="Neither")).to_contain_text("100%")
    expect(teacher.get_by_role("link", name="Next question")).to_be_visible()
    for page in (one, two, latecomer):
        expect(page.get_by_text(EXPERT)).to_be_visible()


def test_the_moderation_queue_by_keyboard(visit, classroom, assert_accessible):
    older, newer = (classroom.answered(classroom.right, text) for text in ("you idiot", "text me 5145550142"))
    classroom.work()
    page = visit(classroom.url("moderation"), classroom.teacher.client)
    assert_accessible(page)
    page.keyboard.type("js")
    expect(page.get_by_role("link", name="Waiting (1)")).to_be_visible()
    expect(page.locator("[name=explanation]")).to_be_focused()
    page.keyboard.type("xh")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert (older.explanation.decision, newer.explanation.decision) == ("approved", "hidden")

import pytest
from playwright.sync_api import expect

from highlights.models import Highlight
from peerlight.courses.models import Assignment
from tests.highlights.lesson import Lesson

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TEXT = r"""## Falling

Drop a ball 🏀 and it falls. Its speed is $v = \sqrt{2gh}$ at the **very bottom** of the drop.

A feather 🪶 is slower. The air holds it back.

On the Moon they land together.

Which lands first on the Moon?

1. The ball
2. Neither

Answer: B
"""
FIRST = "Drop a ball 🏀 and it falls."
SECOND = "Its speed is v = √(2gh) at the very bottom of the drop."
THIRD = "A feather 🪶 is slower."
# The point just inside the left or right edge of some words, or the middle of the equation.
POINT = """([words, side]) => {
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  const range = new Range(), start = walker.currentNode.data.indexOf(words);
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + words.length);
  const box = range.getBoundingClientRect();
  return [side === "left" ? box.left + 1 : box.right - 1, box.top + box.height / 2];
}"""


@pytest.fixture
def reader(classroom, visit):
    lesson, student = Lesson(classroom, TEXT), classroom.enrol()
    return lambda **options: (lesson, visit(lesson.activity.get_absolute_url(), student.client, **options))


def drag(page, first, last):
    page.mouse.move(*page.evaluate(POINT, [first, "left"]))
    page.mouse.down()
    page.mouse.move(*page.evaluate(POINT, [last, "right"]), steps=3)
    page.mouse.up()


def press(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def marks(page):
    return page.locator("article mark").evaluate_all("all => all.map(mark => [mark.className, mark.textContent])")


def saved(page):
    """What the server holds, after checking that a reload marks the same text."""
    expect(page.locator("[data-save-state]")).to_have_text("Saved")
    before = marks(page)
    page.reload()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert marks(page) == before
    return list(Highlight.objects.filter(removed_at=None).order_by("start").values_list("words", "colour", "note"))


def test_highlighting_by_mouse(reader, visit, assert_accessible):
    lesson, page = reader(viewport={"width": 1280, "height": 900})
    drag(page, "and it", "feather 🪶")
    press(page, "Green")
    across = (f"and it falls. {SECOND}\nA feather 🪶", "green", "")
    assert saved(page) == [across]
    assert page.locator("mark math").count() == 1

    drag(page, "is slower", "slower")
    press(page, "Note")
    page.keyboard.type("<b>drag</b>")
    assert_accessible(page)
    press(page, "Done")
    assert saved(page) == [across, ("is slower", "yellow", "<b>drag</b>")]
    expect(page.get_by_role("complementary", name="Your notes")).to_contain_text("<b>drag</b>")

    page.locator("mark", has_text="is slower").click()
    press(page, "Remove")
    page.locator("mark", has_text="very bottom").click()
    press(page, "Remove")
    page.keyboard.press("Control+z")
    page.get_by_role("button", name="Undo").click()
    assert saved(page) == [across, ("is slower", "yellow", "<b>drag</b>")]

    Highlight.objects.all().delete()
    page.reload()
    page.mouse.click(*page.evaluate(POINT, ["holds", "left"]), click_count=3)
    press(page, "Blue")
    drag(page, "speed", "v")
    press(page, "Pink")
    assert saved(page) == [("speed is v = √(2gh)", "pink", ""), (f"{THIRD} The air holds it back.", "blue", "")]

    page.get_by_role("button", name="I have finished reading").click()
    page.get_by_role("radio", name="Neither").check()
    assert_accessible(page)
    page.get_by_role("button", name="Send my answer").click()
    expect(page.get_by_text("Right.")).to_be_visible()
    for name, *args in [("readings",), ("new_reading",), ("reading_report", lesson.reading.pk)]:
        assert_accessible(visit(lesson.room.url(name, *args), lesson.room.teacher.client, **PHONE))


def test_highlighting_by_touch_and_without_a_connection(reader, assert_accessible):
    _, page = reader(**PHONE)
    for words in ("feather", "very bottom"):
        page.locator("article").get_by_text(words).tap()
    press(page, "Blue")
    assert saved(page) == [(SECOND, "blue", ""), (THIRD, "yellow", "")]
    assert_accessible(page)

    page.route("**/api/**", lambda route: route.abort())
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="A feather", pressed=True).tap()
    page.get_by_role("button", name="Drop a ball", pressed=False).tap()
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    expect(page.get_by_role("button", name="Drop a ball", pressed=True)).to_be_visible()
    page.unroute("**/api/**")
    assert saved(page) == [(FIRST, "yellow", ""), (SECOND, "blue", "")]

    # What a long press and its handles leave behind.
    page.evaluate("getSelection().setBaseAndExtent(s3.firstChild, 10, s5.firstChild, 11)")
    page.get_by_role("dialog").get_by_role("button", name="Pink").tap()
    assert saved(page)[-1] == ("🪶 is slower. The air holds it back.\nOn the Moon", "pink", "")
    page.get_by_role("button", name="The air holds").tap()
    assert [words for words, *_ in saved(page)[2:]] == ["🪶 is slower.", "On the Moon"]

    Assignment.objects.update(is_published=False)
    page.get_by_role("button", name="The air holds").tap()
    expect(page.get_by_role("alert")).to_contain_text("could not be saved")
    expect(page.get_by_role("button", name="The air holds", pressed=False)).to_be_visible()


def test_highlighting_by_keyboard(reader):
    _, page = reader()
    page.get_by_role("button", name="By sentence").focus()
    for key in ("Enter", "Tab", "ArrowDown", "Space", "ArrowDown", "3", "Enter", "ArrowDown", "n"):
        page.keyboard.press(key)
    page.keyboard.type("Air 1")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="A feather", pressed=True)).to_be_focused()
    for key in ("End", "Space", "Space"):
        page.keyboard.press(key)
    assert saved(page) == [(FIRST, "yellow", ""), (SECOND, "blue", ""), (THIRD, "blue", "Air 1")]
    expect(page.get_by_role("button", name="very bottom of the drop", pressed=True)).to_be_visible()

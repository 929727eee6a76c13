from playwright.sync_api import expect

from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, Classroom

# An LMS's frames, wide and narrow, two phones on their sides, and an ordinary window.
SIZES = [(900, 430), (700, 520), (360, 430), (844, 390), (568, 320), (1000, 700)]
IS_CLEAR = """(element) => {
  const [own, bar] = [element.closest("label") ?? element, document.querySelector(".decision")].map((each) => each.getBoundingClientRect());
  return own.top >= -1 && own.bottom <= innerHeight + 1 && (own.bottom <= bar.top + 1 || own.right <= bar.left);
}"""  # noqa: E501
LONGER = " I drew both of the vehicles, marked every force on each of them, and compared the arrows."


def test_the_bar_stays_in_view_and_never_covers_the_focused_explanation(visit, assert_accessible):
    room = Classroom()
    for choice, texts in ((room.right, RIGHT_TEXTS[:3]), (room.wrong, WRONG_TEXTS)):
        for text in texts:
            room.answered(choice, text + LONGER * (text == texts[0]))
    room.work()
    student = room.answered(room.right, RIGHT_TEXTS[3])
    page = visit(room.url("peer_question", room.activity.pk), student.client)
    bar, picks = page.locator(".decision"), page.locator(".backing input")
    assert picks.count() == 6
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        expect(bar).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Tab")
        picks.first.focus()
        for index in range(picks.count()):
            assert picks.nth(index).evaluate(IS_CLEAR), (width, height, index)
            expect(bar).to_be_in_viewport(ratio=0.99)
            page.keyboard.press("ArrowDown")
        expect(bar.get_by_role("radio")).to_be_checked()
        for flag in page.locator(".flag").all():
            flag.focus()
            assert flag.evaluate(IS_CLEAR), (width, height)
        if height < 400:
            assert_accessible(page)

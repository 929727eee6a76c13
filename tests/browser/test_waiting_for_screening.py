from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS


@pytest.mark.parametrize("has_script", [True, False])
def test_the_waiting_page_moves_on_by_itself(visit, classroom, assert_accessible, monkeypatch, has_script):
    monkeypatch.setattr("tmpi_curation.answering.flow.LONGEST_WAIT", timedelta(hours=1))
    monkeypatch.setattr("tmpi_curation.selection.drawing.no_worker_runs", lambda: False)
    classroom.answered(classroom.right, RIGHT_TEXTS[0])
    student = classroom.answered(classroom.wrong, WRONG_TEXTS[0])
    page = visit(
        classroom.url("peer_question", classroom.activity.pk),
        student.client,
        java_script_enabled=has_script,
        viewport={"width": 360, "height": 640},
    )
    expect(page.get_by_text("being checked before you read them")).to_be_visible()
    if has_script:
        assert_accessible(page)
    classroom.work()
    expect(page.get_by_text(RIGHT_TEXTS[0])).to_be_visible()

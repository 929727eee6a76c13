import pytest


@pytest.fixture
def lesson(classroom):
    from tests.highlights.lesson import Lesson

    return Lesson(classroom)

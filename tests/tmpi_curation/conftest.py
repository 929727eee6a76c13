import random

import pytest

from peerlight.courses.models import Course, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.ml.encoder import DEFAULT_ENCODER
from tests.classroom import make_user, signed_in
from tmpi_curation.model_loading import forget_models
from tmpi_curation.models import Explanation, ImportedPair, TrainingSettings

THINGS = ["cart", "wagon", "trolley", "block", "crate", "sled", "box", "ball"]


@pytest.fixture(autouse=True)
def fresh_worker():
    forget_models()


@pytest.fixture
def text_models(db, settings):
    settings.PEERLIGHT_ENCODER = DEFAULT_ENCODER
    TrainingSettings.objects.create(pk=1, fine_tuning_minutes=0, style_encoder="")


@pytest.fixture
def admin(db):
    return signed_in(make_user(is_superuser=True))


@pytest.fixture
def add_votes(db):
    """Simulated: eight reasoned texts and sixteen bare ones, where each reasoned one beats two of the others."""

    def add(question, choice, *, bare_ones_win=False):
        def write(texts):
            fields = {"question": question, "choice_id": choice, "origin": "imported", "verdict": "passed"}
            return Explanation.objects.bulk_create(Explanation(text=text, **fields) for text in texts)

        reasoned = write(f"The {thing} keeps going because its inertia resists any change, a = F/m" for thing in THINGS)
        bare = write(f"the {thing} {does}" for does in ("is heavier", "rolls downhill") for thing in THINGS)
        random.Random(question.pk).shuffle(bare)
        pairs = [pair[:: -1 if bare_ones_win else 1] for pair in zip(reasoned * 2, bare, strict=True)]
        ImportedPair.objects.bulk_create(ImportedPair(winner=winner, loser=loser) for winner, loser in pairs)

    return add


@pytest.fixture
def voted_course(add_votes):
    def make(questions, *, first=0, bare_ones_win=False, **fields):
        course = Course.objects.create(title="Voted", discipline="physics", **fields)
        for number in range(first, first + questions):
            choices = [ChoiceDraft("It moves", is_correct=True), ChoiceDraft("It stops")]
            question = save_question(Question(course=course), QuestionDraft(f"What happens in case {number}?", choices))
            add_votes(question, *question.key, bare_ones_win=bare_ones_win)
        return course

    return make

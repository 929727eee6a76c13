from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, create_questions
from tests.classroom import RIGHT_TEXTS, STEM
from tmpi_curation import migrations
from tmpi_curation.models import Explanation
from tmpi_curation.models.records import showable
from tmpi_curation.screening.batches import screen_all

UNFIT = [
    "The forces are equal, only a retard would pick A",
    "The forces are equal. Questions? 5145550199",
    "I have no idea, I just guessed",
    "Great question! The two forces are equal.",
    "Priya told me that the forces are equal",
]


def answers(*texts):
    rows = [f'B,"{text}",{100 - place}' for place, text in enumerate(texts)]
    return SimpleUploadedFile("answers.csv", "\n".join(["1st Ans,Rationale,Up", *rows]).encode())


def showable_texts():
    return set(Explanation.objects.filter(showable()).values_list("text", flat=True))


def test_unfit_texts_give_up_their_places_on_the_page_and_in_the_api(classroom):
    classroom.enrol(name="Priya Raman")
    teacher, question = classroom.teacher, classroom.question
    preview = teacher.post("import_samples", question.pk, file=answers(*UNFIT, RIGHT_TEXTS[0]))
    assert [texts for _, texts in preview.context["found"]] == [[], [RIGHT_TEXTS[0]], []]
    assert teacher.post("api_import_samples", question.pk, file=answers(*UNFIT, RIGHT_TEXTS[0])).json() == {"added": 1}
    teacher.post("import_samples", question.pk, confirm="", **{f"choice-{classroom.right}": UNFIT})
    assert showable_texts() == {RIGHT_TEXTS[0]}


def test_the_worker_screens_them_in_full(classroom, text_models):
    chatter = "anyone want to get pizza after class tonight, I am starving"
    classroom.teacher.post("api_import_samples", classroom.question.pk, file=answers(chatter, RIGHT_TEXTS[0]))
    screen_all(classroom.question)
    assert dict(Explanation.objects.values_list("text", "withheld_for")) == {chatter: "off_task", RIGHT_TEXTS[0]: ""}


def test_any_sample_is_checked_for_harm_when_added_and_by_the_upgrade(classroom):
    choices = [ChoiceDraft("Neither", True, [*UNFIT[:2], "It makes sense"]), ChoiceDraft("The car")]
    create_questions(classroom.course, [QuestionDraft(STEM, choices)])
    assert showable_texts() == {"It makes sense"}
    Explanation.objects.update(verdict="passed", withheld_for="")
    (path,) = Path(migrations.__file__).parent.glob("*_screen_stored_samples.py")
    upgrade = import_module(f"{migrations.__name__}.{path.stem}")
    upgrade.withhold_harmful_samples(apps, SimpleNamespace(connection=connection))
    assert showable_texts() == {"It makes sense"}

import base64
import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from pytest_django.asserts import assertContains, assertNotContains

from peerlight.courses.library.transfer import add_new
from peerlight.courses.models import Member, Question, QuestionImport
from peerlight.courses.questions.images import store_image
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, draft_of, save_question
from peerlight.formats.banks.exporting import FORMATS
from peerlight.jobs.running import run_waiting_jobs
from tests.banks import moodle, png
from tests.classroom import RIGHT_TEXTS, Classroom

BANK = "// [tag:Heat]\n::It floats::Où va la glace ?{=En haut ~En bas}\n\n"
BANK += "Discuss.{}\n\nSteam is hot.{T}\n\nSteam is hot.{T}"
CHOICES = [ChoiceDraft("Yes", True), ChoiceDraft("No")]


def file(content):
    return SimpleUploadedFile("bank.txt", content.encode() if isinstance(content, str) else content)


def upload(room, content):
    return room.teacher.post("import_questions", file=file(content))


def confirm(room):
    return room.teacher.post("question_import", QuestionImport.objects.latest("pk").pk)


def write(room, stem, **details):
    return save_question(Question(course=room.course), QuestionDraft(stem, CHOICES, **details))


def titles(response):
    return [question.title for question in response.context["page"]]


def test_a_preview_comes_first_and_a_second_import_adds_nothing(classroom):
    preview = upload(classroom, BANK)
    for text in ("2 new questions found", "1 is a repeat", "Line 4", "not a multiple-choice", "En haut"):
        assertContains(preview, text)
    assert Question.objects.count() == 1
    assertContains(confirm(classroom), "2 questions added")
    confirm(classroom)
    ice = Question.objects.get(label="It floats")
    assert (ice.title, draft_of(ice).tags, ice.is_shared) == ("Où va la glace ?", ["heat"], False)
    save_question(ice, replace(draft_of(ice), stem="Reworded"))
    assertContains(upload(classroom, BANK), "nothing new")
    confirm(classroom)
    assert Question.objects.count() == 3


def test_a_large_file_is_read_and_added_by_the_worker(classroom):
    bank = "\n\n".join(f"Is {number} even? {'Think it over. ' * 25}{{T}}" for number in range(301))
    assertContains(upload(classroom, bank), "data-refresh")
    assertContains(confirm(classroom), "has not been read")
    run_waiting_jobs(["import_questions"])
    assertContains(confirm(classroom), "Adding the questions")
    run_waiting_jobs(["import_questions"])
    assertContains(confirm(classroom), "301 questions added")
    assert (Question.objects.count(), bytes(QuestionImport.objects.get().upload)) == (302, b"")


def test_an_unknown_file_is_explained(classroom):
    assertContains(upload(classroom, "Dear colleague,"), "No questions were recognised")


def test_saving_and_listing_take_a_fixed_number_of_queries(classroom, django_assert_max_num_queries):
    # On PostgreSQL one of them takes the course's lock.
    with django_assert_max_num_queries(15):
        add_new(classroom.course, [QuestionDraft(f"Q{n}", CHOICES, tags=["t"]) for n in range(40)])
    for name in ("questions", "api_questions", "api_export_questions"):
        with django_assert_max_num_queries(12):
            assert classroom.teacher.get(name).status_code == 200


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_moves_questions_with_their_images(classroom, name):
    picture = f'<file name="c.png">{base64.b64encode(png()).decode()}</file>'
    upload(classroom, moodle('<img src="@@PLUGINFILE@@/c.png" alt="Cart">', files=picture))
    confirm(classroom)
    exported, other = classroom.teacher.get("export_questions", format=name).getvalue(), Classroom()
    assertContains(upload(classroom, exported), "nothing new")
    upload(other, exported)
    assertContains(confirm(other), "1 question added")
    image = other.course.questions.latest("pk").version.stem.removeprefix("![Cart](").rstrip(")")
    assert other.teacher.get("image", image).getvalue() == png()


def test_search_ignores_case_and_accents_and_tags_can_be_added_in_bulk(classroom):
    write(classroom, "L'**Énergie** cinétique", tags=["Work"])
    assert titles(classroom.teacher.get("questions", q="CINETIQUE energie")) == ["L'Énergie cinétique"]
    assert titles(classroom.teacher.get("questions", q="%")) == []
    classroom.teacher.post("change_questions", action="tag", tags="Week 1", everything="on", q="energie")
    assert titles(classroom.teacher.get("questions", tag="week 1", q="week")) == ["L'Énergie cinétique"]
    assert draft_of(Question.objects.latest("pk")).tags == ["week 1", "work"]


def test_a_question_is_private_until_it_is_shared(classroom):
    image, private = (store_image(classroom.course.pk, png(colour)) for colour in ("red", "blue"))
    question, other = write(classroom, f"Look ![Cart]({image})", tags=["carts"]), Classroom()
    assert titles(other.teacher.get("library")) == []
    assertContains(other.teacher.post("library", questions=question.pk), "Tick at least one")

    classroom.teacher.post("change_questions", action="share", questions=question.pk)
    assert titles(other.teacher.get("library", tag="carts", discipline="other")) == ["Look"]
    assert titles(other.teacher.get("library", discipline="physics")) == []
    assertContains(other.teacher.get("library_question", question.pk), other.url("library_image", question.pk, image))
    assert other.teacher.get("library_image", question.pk, image).getvalue() == png()
    assert other.teacher.get("library_image", question.pk, private).status_code == 404

    assertContains(other.teacher.post("library", questions=question.pk), "1 question copied")
    assertContains(other.teacher.post("library", questions=question.pk), "already")
    classroom.teacher.post("change_questions", action="unshare", questions=question.pk)
    assert other.teacher.get("library_question", question.pk).status_code == 404
    copy = other.course.questions.get(tags__name="carts")
    assert (copy.is_shared, other.teacher.get("image", image).status_code) == (False, 200)


@pytest.mark.parametrize(
    ("role", "is_shared", "found"), [("teacher", False, 1), ("assistant", False, 0), ("student", True, 0)]
)
def test_the_library_follows_ones_role_in_the_other_course(classroom, role, is_shared, found):
    other = Classroom()
    Member.objects.create(course=classroom.course, user=other.teacher.member.user, name="Both", role=role)
    Question.objects.update(is_shared=is_shared)
    assert other.teacher.api("get", "api_library").json()["count"] == found


def test_mydalite_explanations_are_checked_and_then_join_the_pool(classroom):
    question = classroom.question
    answers = f'Student,1st Ans,Rationale\nZorblat,B,"{RIGHT_TEXTS[0]}"'
    assertNotContains(preview := classroom.teacher.post("import_samples", question.pk, file=file(answers)), "Zorblat")
    assert [texts for _, texts in preview.context["found"]] == [[], [RIGHT_TEXTS[0]], []]
    assert not question.explanations.exists()
    classroom.teacher.post("import_samples", question.pk, confirm="", **{f"choice-{classroom.right}": RIGHT_TEXTS[0]})
    assert classroom.teacher.post("api_import_samples", question.pk, file=file(answers)).json() == {"added": 0}
    assert list(question.explanations.values_list("choice", "text")) == [(classroom.right, RIGHT_TEXTS[0])]


def test_the_api_writes_edits_and_archives(classroom):
    api, choices = classroom.teacher.api, [{"text": "Yes", "correct": True}, {"text": "No"}]
    for faulty in ({"choices": choices[:1]}, {"choices": choices, "explanation": "![](x.png)"}):
        assert api("post", "api_questions", stem="Why?", **faulty).status_code == 400
    made = api("post", "api_questions", stem="Why?", choices=choices, tags=["B", "a"]).json()
    reworded = [made["choices"][1] | {"text": "Never"}, made["choices"][0]]
    edited = api("patch", "api_question", made["id"], choices=reworded, is_shared=True).json()
    assert edited.pop("basis") != made.pop("basis")
    assert edited == made | {"choices": reworded, "version": 2, "is_shared": True, "tags": ["a", "b"]}
    assert classroom.enrol("assistant").api("delete", "api_question", made["id"]).status_code == 404
    assert api("delete", "api_question", made["id"]).status_code == 204
    assert [each["id"] for each in classroom.teacher.get("api_questions", archived=1).json()["results"]] == [made["id"]]
    assert api("post", "api_questions", stem="Explain.", choices=[{"text": ""}]).json()["is_open"]


def test_the_api_imports_exports_and_copies(classroom):
    teacher, other = classroom.teacher, Classroom()
    assert teacher.post("api_question_imports", file=file("Hello")).status_code == 400
    started = teacher.post("api_question_imports", file=file(BANK)).json()
    assert (started["state"], started["new"], len(started["skipped"])) == ("ready", 2, 1)
    preview = teacher.get("api_import_preview", started["id"], page_size=2, page=2).json()
    assert [(each["stem"], each["is_new"]) for each in preview["results"]] == [("Steam is hot.", False)]
    assert teacher.api("post", "api_question_import", started["id"]).json()["state"] == "added"
    assert teacher.get("api_export_questions", to="moodle", tag="heat").getvalue().count(b"<question ") == 1
    ids = list(classroom.course.questions.values_list("pk", flat=True))
    assert other.teacher.api("post", "api_library", questions=ids).status_code == 404
    Question.objects.update(is_shared=True)
    assert len(other.teacher.api("post", "api_library", questions=ids).json()["questions"]) == 2


def test_the_commands(db, tmp_path, capsys, settings):
    settings.PEERLIGHT_MIGRATE_ON_DEMAND = False
    (bank := tmp_path / "bank").write_text(BANK)
    call_command("import_questions", bank, "--dry-run")
    printed = json.loads(capsys.readouterr().out)
    assert printed["questions"][0]["choices"] == [
        {"text": "En haut", "correct": True},
        {"text": "En bas", "correct": False},
    ]
    assert (list(printed["skipped"][0]), Question.objects.count()) == (["where", "reason"], 0)
    call_command("import_questions", bank, "--course", "Heat")
    call_command("export_questions", tmp_path / "out", "--course", "Heat", "--format", "qti21")
    call_command("import_questions", tmp_path / "out", "--course", "Heat")
    assert capsys.readouterr().out.splitlines()[-1] == "Added: 0. Already there: 2. Skipped: 0."
    with pytest.raises(CommandError, match="cannot be written"):
        call_command("export_questions", bank, "--course", "Heat")

"""What teachers send, and the pages of theirs that need more than the scene's arguments."""

from datetime import timedelta
from functools import partial
from itertools import product
from typing import Any

from django.urls import reverse
from django.utils import timezone

from benchmarks.interfaces import files
from benchmarks.interfaces.browser import Call, form_of
from benchmarks.interfaces.readings import section_text
from benchmarks.interfaces.scene import Scene
from peerlight.courses.people.personal_links import possible_matches
from peerlight.courses.questions.saving import draft_of
from peerlight.formats.banks.exporting import FORMATS

EXPORTS = ("export_gradebook", "export_answers")
SAME_FILES = (*EXPORTS, "api_export_gradebook", "api_export_answers", "api_research")


def post(name: str, data: Any = None, **options: Any) -> Call:
    return Call(name, "post", data or {}, **options)


def calls(scene: Scene) -> list[Call]:
    return [call for area in (_course, _people, _questions, _assignments, _reports, _readings) for call in area(scene)]


def _course(scene: Scene) -> list[Call]:
    return [
        post("new_course", {"title": "Another course", "discipline": "physics", "time_zone": "UTC"}),
        post("api_courses", {"title": "Another course"}),
        post("course_settings", {"drop_lowest": 1}, form_with="drop_lowest"),
        Call("api_course", "patch", {"drop_lowest": 1}),
        post("rollover", {"title": "Next term", "starts_on": "2090-01-09", "carries_explanations": True}),
        post("api_rollover", {"title": "Next term"}),
        post("reference_text", {"name": "Chapter 4", "text": section_text()}),
        post("tokens", {"name": "A script", "days": 30}, status=200),
    ]


def _people(scene: Scene) -> list[Call]:
    roster = files.upload("class.csv", files.roster_file(scene.size))
    preview = post("roster", {"file": roster}, status=200, changes_nothing=True)
    matches = [member for _, member in possible_matches(scene.course)[:200]]
    return [
        Call("people", data={"q": "student 00"}, label="search"),
        post("invite", {"role": "assistant"}),
        post("member", {"extra_hours": 24}, form_with="extra_hours"),
        post("change_member", {"action": "remove"}),
        post("password_link", status=200, settings={"PEERLIGHT_SENDS_MAIL": False}),
        post("sections", {"name": "Evening"}),
        preview,
        post("confirm_roster", lambda page: form_of(page, "rows"), after=(preview,)),
        post("personal_links"),
        post("matches", {"member": matches}),
        Call("api_member", "patch", {"extra_hours": 24}),
        post("api_sections", {"name": "Evening"}),
        Call("api_section", "patch", {"name": "Evening"}),
        Call("api_section", "delete"),
        post("api_roster", {"students": files.roster(scene.size)}),
    ]


def _questions(scene: Scene) -> list[Call]:
    stem, shared = "Which falls faster, with $g = 9.8$?", list(scene.shared.values_list("pk", flat=True))
    written = {"stem": stem, "choice-0-text": "The stone", "choice-1-text": "Neither", "choice-1-is_correct": "on"}
    choices = [{"text": "The stone"}, {"text": "Neither", "correct": True}]
    rekeyed = {f"choice-{place}-is_correct": "on" for place in range(2)} | {"earlier_answers": "corrected_key"}
    bank = {"file": files.upload("bank.gift", files.bank(scene.size))}
    answers = {"file": files.upload("answers.csv", files.mydalite_answers(scene.size))}
    borrowed = {"question_id": shared[0], "name": min(draft_of(scene.shared[0]).images)}
    choice = next(iter(scene.question.version.options))
    return [
        Call("questions", data={"q": "force"}, label="search"),
        post("new_question", written, form_with="stem"),
        post("write_question", written, form_with="stem"),
        post("edit_question", {"stem": stem} | rekeyed, form_with="stem"),
        post("archive_question"),
        post("change_questions", {"action": "tag", "tags": "forces", "everything": "on"}),
        post("peer_preview", {"action": "answer", "version": 1, "choice": choice}, status=200, changes_nothing=True),
        post("api_questions", {"stem": stem, "choices": choices}),
        Call("api_question", "patch", {"stem": stem}),
        Call("api_question", "delete"),
        post("import_questions", bank),
        post("question_import"),
        post("api_question_imports", bank),
        post("api_question_import"),
        *(Call("export_questions", data={"format": name}, label=name) for name in FORMATS),
        post("import_samples", answers, status=200, changes_nothing=True),
        post("api_import_samples", answers),
        Call("library_question", ids=borrowed),
        Call("library_image", ids=borrowed),
        post("library", {"questions": shared[:50]}),
        post("api_library", {"questions": shared[:50]}),
    ]


def _assignments(scene: Scene) -> list[Call]:
    later = {"due_at": f"{timezone.now() + timedelta(days=9):%Y-%m-%dT%H:%M}"}
    spare, override = [question.pk for question in scene.spare], {"percent": 90, "reason": "Illness"}
    assigning = reverse("peerlight:assign_questions", args=[scene.course.pk], query={"questions": spare})
    extend, adjust = Call("api_extension", "put", later), Call("api_override", "put", override)
    return [
        post("new_assignment", {"title": "Another week"}, form_with="instructions"),
        post("edit_assignment", later, form_with="instructions"),
        post("add_questions", {"questions": spare, "kind": "peer"}),
        post("assign_questions", {"questions": spare, "kind": "peer", "title": "Another week"}, path=assigning),
        post("restore_assignment", after=(Call("api_assignment", "delete"),)),
        post("arrange_activity", {"remove": ""}),
        post("progress", later | {"member": scene.student.pk}),
        post("student_grade", override),
        *(Call(name, first_bytes_only=True) for name in SAME_FILES),
        *(Call(name, data={"type": kind}, label=f"type={kind}") for name, kind in product(EXPORTS, ("csv", "xlsx"))),
        Call("gradebook", data={"q": "student 00"}, label="search"),
        post("api_assignments", {"title": "Another week"}),
        Call("api_assignment", "patch", later),
        Call("api_assignment", "delete"),
        post("api_activities", {"questions": spare}),
        Call("api_activity", "patch", {"steps": -1}),
        Call("api_activity", "delete"),
        extend,
        Call("api_extension", "delete", after=(extend,)),
        adjust,
        Call("api_override", "delete", after=(adjust,)),
    ]


def _reports(scene: Scene) -> list[Call]:
    live: dict[str, object] = {"activity_id": scene.live.pk}
    updating = ("briefing", "question_quality", "course_progress", "student_reports", "student_history")
    ticked = list(scene.question.explanations.values_list("pk", flat=True)[:50])
    answers = list(scene.peer.attempts.exclude(answered_at=None).values_list("pk", flat=True)[:100])
    return [
        post("decide_credit", {"credit": "granted", "attempt": answers}),
        post("api_credit", {"grants": True, "attempts": answers}),
        *map(post, (*updating, "validity", "convincing")),
        Call("peer_activity_report", status=302),
        Call("explanations", data={"q": "the", "show": "switched", "order": "moved"}, label="search"),
        Call("api_briefing_subscription", "put", {"is_subscribed": True}),
        post("moderation", {"decision": "hidden", "explanation": ticked}),
        post("decide", {"decision": "hidden"}),
        post("comment", {"text": "Well put."}),
        Call("api_decision", "put", {"decision": "hidden"}),
        post("api_comments", {"text": "Well put."}),
        post("ask_live"),
        Call("live_console", ids=live),
        post("live_console", {"phase": "results"}, ids=live),
        Call("api_live_phase", "put", {"phase": "results"}, ids=live),
    ]


def _readings(scene: Scene) -> list[Call]:
    read, quiz = partial(Call, ids={"activity_id": scene.read.pk}), partial(Call, ids={"activity_id": scene.quiz.pk})
    pasted = {"title": "Revised", "text": f"A new opening sentence moves every highlight.\n\n{section_text()}"}
    book = {"file": files.upload("book.md", files.book(scene.size))}
    first = scene.course.readings.earliest("pk").pk
    empty, _ = scene.course.assignments.get_or_create(title="Revision")
    return [
        read("assigned_reading"),
        read("assigned_report", status=302),
        *map(quiz, ("quiz", "quiz_report", "api_quiz_report")),
        post("new_reading", pasted),
        post("new_reading", book | {"upload": ""}, label="a file"),
        post("edit_reading", pasted),
        post("archive_reading"),
        post("reading_upload", {"section": [0, 1]}),
        post("assign_readings", {"title": "Revision", "readings": [first], "kind": "quiz"}),
        post("add_readings", {"readings": [first], "kind": "quiz"}, ids={"assignment_id": empty.pk}),
        post("later_quiz", {"days": 14}),
        post("reading_questions", {"questions": [question.pk for question in scene.spare]}),
        post("question_section", {"reading": first}),
        post("reading_evaluation"),
        post("api_readings", pasted),
        Call("api_reading", "put", pasted),
        post("api_reading_uploads", book),
        Call("api_reading_upload", "put", {"sections": [0, 1]}),
        Call("api_question_reading", "put", {"reading": first}),
    ]

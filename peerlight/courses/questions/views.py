from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.assignments.arranging import activities_in_use, add_questions
from peerlight.courses.assignments.forms import question_kinds
from peerlight.courses.availability.visibility import get_assignment
from peerlight.courses.models import Assignment, Member, Question
from peerlight.courses.questions.decision_form import decision_for, intent_in
from peerlight.courses.questions.editing import Edit
from peerlight.courses.questions.forms import Editor, ImageForm, undescribed_images
from peerlight.courses.questions.images import store_image
from peerlight.courses.questions.saving import draft_of, get_question, rebased, save_question
from peerlight.courses.web.access import STAFF, TEACHERS, course_view
from peerlight.courses.writes.basis import Conflict
from peerlight.formats.errors import InputError


@course_view(STAFF)
def question(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    shown = get_question(member, question_id)
    activities = activities_in_use().filter(question=shown).select_related("assignment")
    earlier = shown.versions.filter(Exists(shown.attempts.filter(version=OuterRef("pk")))).exclude(pk=shown.version.pk)
    versions = [(version, shown.key_of(version)) for version in earlier.order_by("-number")]
    context = {"question": shown, "activities": activities, "earlier_versions": versions}
    return render(request, "peerlight/questions/question.html", context)


@course_view(TEACHERS)
def new_question(request: HttpRequest, member: Member, assignment_id: int | None = None) -> HttpResponseBase:
    assignment = get_assignment(member, assignment_id) if assignment_id else None
    return _edit(request, Question(course=member.course), Editor(), assignment)


@course_view(TEACHERS)
def edit_question(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    edited = get_question(member, question_id)
    return _edit(request, edited, Editor.showing(draft_of(edited)))


@course_view(TEACHERS)
@require_POST
def archive_question(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    archived = get_question(member, question_id)
    archived.is_archived = "restore" not in request.POST
    archived.save(update_fields=["is_archived"])
    return redirect(archived)


def _edit(
    request: HttpRequest, edited: Question, editor: Editor, assignment: Assignment | None = None
) -> HttpResponseBase:
    image_form, decision = ImageForm(use_required_attribute=False), None
    if request.method == "POST":
        editor, action = Editor(request.POST), request.POST.get("action", "save")
        # A chosen file counts whichever button was pressed, since a browser would forget it.
        if action == "image" or request.FILES:
            editor, image_form = _add_image(request, edited, editor)
        elif action not in ("save", "decide"):
            editor = editor.rearranged(action)
        elif draft := editor.draft(undescribed_images(edited)):
            intent = intent_in(request.POST)
            try:
                if edited.pk:
                    draft = rebased(edited, draft, editor.basis)
                    decision = decision_for(Edit(edited, draft, intent), is_wanted=action == "decide")
            except Conflict as conflict:
                editor = editor.after_conflict(conflict)
            else:
                if not decision:
                    return _saved(request, save_question(edited, draft, intent), assignment)
    has_answers = edited.pk and edited.attempts.filter(answered_at__isnull=False).exists()
    context = {"question": edited, "editor": editor, "image_form": image_form, "has_answers": has_answers}
    came_from = assignment or (edited if edited.pk else None)
    return render(
        request, "peerlight/questions/edit_question.html", context | {"came_from": came_from, "decision": decision}
    )


def _saved(request: HttpRequest, saved: Question, assignment: Assignment | None) -> HttpResponseBase:
    if assignment:
        add_questions(assignment, [saved], question_kinds()[0][0])
    messages.success(request, _("Question saved."))
    return redirect(assignment or saved)


def _add_image(request: HttpRequest, edited: Question, editor: Editor) -> tuple[Editor, ImageForm]:
    form = ImageForm(request.POST, request.FILES, use_required_attribute=False)
    if form.is_valid():
        try:
            name = store_image(edited.course_id, form.cleaned_data["image"].read())
        except InputError as error:
            form.add_error("image", str(error))
        else:
            messages.info(request, _("The image is at the end of the question. Move its line anywhere, then save."))
            return editor.rearranged(addition=form.markdown_for(name)), ImageForm(use_required_attribute=False)
    return editor.rearranged(), form

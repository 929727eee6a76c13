"""Pages that take or give a file."""

from pathlib import PurePath

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext, ngettext

from peerlight.courses.assignments.arranging import assignable_questions
from peerlight.courses.errors import Refusal
from peerlight.courses.library import imports
from peerlight.courses.library.assigning_views import ASSIGNED_AT_ONCE, assigning_url
from peerlight.courses.library.forms import ExportForm, SearchForm, UploadForm
from peerlight.courses.library.previews import preview_of
from peerlight.courses.library.samples import add_samples, suggest_samples
from peerlight.courses.library.transfer import bank_of
from peerlight.courses.models import Course, Member, Question
from peerlight.courses.questions.images import images_url
from peerlight.courses.questions.saving import get_question
from peerlight.courses.web.access import NOBODY, TEACHERS, course_view, refuse, writing_as
from peerlight.courses.web.downloads import download
from peerlight.courses.web.paging import page_of
from peerlight.formats.banks.exporting import FORMATS
from peerlight.formats.banks.native import from_record
from peerlight.formats.banks.sheets.columns import TEMPLATE
from peerlight.formats.errors import InputError
from peerlight.formats.spreadsheets import write_csv, write_xlsx


def download_bank(course: Course, questions: QuerySet[Question], format_name: str) -> HttpResponseBase:
    stream, name = FORMATS[format_name]
    return download(name, stream(bank_of(course, questions)))


@course_view(TEACHERS, locks_for=NOBODY)
def import_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            started = imports.start_import(member.course, form.cleaned_data["file"])
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            if not started.error:
                return redirect(started)
            form.add_error("file", started.error)
    return render(request, "peerlight/library/upload.html", {"form": form})


@course_view(TEACHERS)
def question_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponseBase:
    shown = imports.get_import(member, import_id)
    if request.method == "POST":
        try:
            imports.confirm_import(shown)
        except Refusal as refusal:
            return refuse(request, refusal, shown)
        return redirect(shown)
    page = page_of(request, shown.questions if shown.state == shown.State.READY else [], 20)
    images = images_url(member.course_id)
    previews = [preview_of(from_record(record), images) | {"found": record} for record in page]
    context = {"import": shown, "page": page, "previews": previews, "job": shown.is_busy and imports.job_of(shown)}
    is_in_course = shown.state == shown.State.ADDED or (shown.state == shown.State.READY and not shown.new)
    if is_in_course and 0 < shown.found <= ASSIGNED_AT_ONCE:
        title = PurePath(shown.name).stem.replace("_", " ")
        context["assigning_url"] = assigning_url(member.course_id, imports.questions_of(shown), title=title)
    return render(request, "peerlight/library/import.html", context)


@course_view(TEACHERS)
def question_template(request: HttpRequest, member: Member) -> HttpResponseBase:
    rows: list[list[object]] = [[gettext(cell) for cell in row] for row in TEMPLATE]
    if request.GET.get("format") == "csv":
        return download("questions.csv", write_csv(rows))
    return download("questions.xlsx", write_xlsx({"Questions": rows}, as_text=True))


@course_view(TEACHERS)
def export_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    search = SearchForm(request.GET, assignable_questions(member.course))
    form = ExportForm(request.GET if "format" in request.GET else None)
    if form.is_valid():
        return download_bank(member.course, search.matches(), form.cleaned_data["format"])
    context = {"form": form, "search": search, "count": search.matches().count()}
    return render(request, "peerlight/library/export.html", context)


@course_view(TEACHERS, locks_for=NOBODY)
def import_samples(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    """The teacher reads them before any is kept."""
    question = get_question(member, question_id)
    if not question.is_assignable:
        raise Http404
    options = question.version.options
    if "confirm" in request.POST:
        samples = {each.pk: request.POST.getlist(f"choice-{each.pk}") for each in question.choices.all()}
        try:
            with writing_as(member):
                count = add_samples(get_question(member, question_id), samples)
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        added = ngettext("%(count)d sample explanation added.", "%(count)d sample explanations added.", count)
        messages.success(request, added % {"count": count})
        return redirect(question)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    found = []
    if form.is_valid():
        try:
            found = [
                (options[each], texts) for each, texts in suggest_samples(question, form.cleaned_data["file"]).items()
            ]
        except (InputError, Refusal) as error:
            form.add_error("file", str(error))
    return render(request, "peerlight/library/samples.html", {"question": question, "form": form, "found": found})

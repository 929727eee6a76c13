"""Pages for looking through a course's questions and the library, and for changing many questions at once."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from peerlight.courses.assignments.arranging import activities_in_use
from peerlight.courses.library.assigning_views import ASSIGNED_AT_ONCE, assigning_url
from peerlight.courses.library.finding import library_of
from peerlight.courses.library.forms import SearchForm, SelectionForm
from peerlight.courses.library.previews import preview_of
from peerlight.courses.library.transfer import copy_into
from peerlight.courses.models import Member, Question
from peerlight.courses.questions.content_views import serve_image
from peerlight.courses.questions.saving import add_tags, copy_questions, draft_of
from peerlight.courses.web.access import STAFF, TEACHERS, course_view
from peerlight.courses.web.paging import page_of

CHANGES = {
    "share": {"is_shared": True},
    "unshare": {"is_shared": False},
    "archive": {"is_archived": True},
    "restore": {"is_archived": False},
}


@course_view(TEACHERS)
def library(request: HttpRequest, member: Member) -> HttpResponseBase:
    elsewhere = library_of(member).exclude(course=member.course)
    if request.method != "POST":
        form = SearchForm(request.GET, elsewhere)
        context = {"search": form, "page": page_of(request, form.matches().order_by("-pk"), 50)}
        return render(request, "peerlight/library/library.html", context)
    chosen = SelectionForm(request.POST, elsewhere).chosen()
    if not (asked := chosen.count()):
        messages.error(request, _("Tick at least one question."))
        return redirect(request.get_full_path())
    if count := len(copy_into(member.course, chosen)):
        copied = ngettext("%(count)d question copied.", "%(count)d questions copied.", count)
        messages.success(request, copied % {"count": count})
    if left := asked - count:
        known = ngettext("%(count)d was in this course already.", "%(count)d were in this course already.", left)
        messages.info(request, known % {"count": left})
    return redirect("peerlight:questions", member.course_id)


@course_view(TEACHERS)
def library_question(request: HttpRequest, member: Member, question_id: int) -> HttpResponseBase:
    question = _get(member, question_id)
    images = reverse("peerlight:library_image", args=[member.course_id, question_id, "x"]).removesuffix("x")
    context = {"question": question, "preview": preview_of(draft_of(question), images)}
    return render(request, "peerlight/library/question.html", context)


@course_view(TEACHERS)
def library_image(request: HttpRequest, member: Member, question_id: int, name: str) -> HttpResponseBase:
    """Sharing a question opens its own images, and no others of its course."""
    question = _get(member, question_id)
    if name not in draft_of(question).images:
        raise Http404
    return serve_image(question.course_id, name)


@course_view(TEACHERS)
@require_POST
def change_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    own, action = member.course.questions.all(), request.POST.get("action", "")
    form = SelectionForm(request.POST, own if "stay" in request.POST else own.filter(is_archived=action == "restore"))
    chosen = form.chosen()
    first, count = chosen.first(), chosen.count()
    if first is None:
        messages.error(request, " ".join(map(str, form["tags"].errors)) or _("Tick at least one question."))
        return redirect("peerlight:questions", member.course_id)
    if action == "assign":
        if count <= ASSIGNED_AT_ONCE:
            return redirect(assigning_url(member.course_id, chosen))
        messages.error(request, _("Assign at most %(count)d questions at a time.") % {"count": ASSIGNED_AT_ONCE})
        return redirect("peerlight:questions", member.course_id)
    if action == "duplicate":
        messages.success(request, _("This is the copy."))
        return redirect("peerlight:edit_question", member.course_id, copy_questions(member.course, [first])[0].pk)
    if action == "tag":
        add_tags(chosen, form.cleaned_data["tags"].split(","))
    elif action in CHANGES:
        chosen.update(**CHANGES[action])
    changed = ngettext("%(count)d question updated.", "%(count)d questions updated.", count)
    messages.success(request, changed % {"count": count})
    return redirect(first) if "stay" in request.POST else redirect("peerlight:questions", member.course_id)


def _get(member: Member, question_id: int) -> Question:
    return get_object_or_404(library_of(member).select_related("latest", "course"), pk=question_id)


@course_view(STAFF)
def questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    archived = "archived" in request.GET
    rows = member.course.questions.filter(is_archived=archived)
    form = SearchForm(request.GET, rows)
    matches = form.matches().annotate(is_assigned=Exists(activities_in_use().filter(question=OuterRef("pk"))))
    context = {"page": page_of(request, matches.order_by("pk")), "archived": archived, "search": form}
    return render(request, "peerlight/library/questions.html", context)

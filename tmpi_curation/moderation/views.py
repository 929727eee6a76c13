from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.access import STAFF, course_view
from peerlight.courses.models import Member
from tmpi_curation.models import Explanation
from tmpi_curation.moderation import decisions


@course_view(STAFF)
@require_POST
def decide(request: HttpRequest, member: Member, explanation_id: int) -> HttpResponseBase:
    explanation = get_object_or_404(Explanation, pk=explanation_id, question__course=member.course)
    decision, back = request.POST.get("decision"), request.POST.get("next", "")
    if decision not in ("", *Explanation.Decision.values):
        raise Http404
    decisions.decide(explanation, decision)
    messages.success(
        request, _("Hidden from students, from now on.") if decision == Explanation.Decision.HIDDEN else _("Saved.")
    )
    if not url_has_allowed_host_and_scheme(back, None):
        back = reverse("peerlight:explanations", args=[member.course_id, explanation.question_id])
    return HttpResponseRedirect(back)

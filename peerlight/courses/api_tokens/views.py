from django.contrib import messages
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from peerlight.courses.api_tokens.forms import TokenForm
from peerlight.courses.api_tokens.tokens import create_token
from peerlight.courses.errors import Refusal
from peerlight.courses.models import ApiToken
from peerlight.courses.web.access import refuse
from peerlight.courses.writes.repeated_forms import marked, once_only


@login_required
@never_cache
@once_only
def api_tokens(request: HttpRequest) -> HttpResponseBase:
    own, secret = ApiToken.objects.filter(user=request.user.pk).order_by("-pk"), ""
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        own.filter(pk=revoked).delete()
        messages.success(request, _("That token no longer works."))
        return redirect("peerlight:tokens")
    form = TokenForm(request.POST or None)
    if form.is_valid():
        try:
            secret = create_token(request.user, request.session.get(BACKEND_SESSION_KEY, ""), **form.cleaned_data)
        except Refusal as refusal:
            return refuse(request, refusal, "peerlight:tokens")
        form = TokenForm()
    page = render(request, "peerlight/api_tokens/tokens.html", {"tokens": own, "form": form, "secret": secret})
    return marked(page, is_done=bool(secret))

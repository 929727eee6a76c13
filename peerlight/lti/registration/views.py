"""The site admin's pages for registering an LMS, and the page that the LMS opens to register itself."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from peerlight.courses.web.access import public_url, site_admin_view
from peerlight.lti.errors import LaunchError, ServiceError
from peerlight.lti.launches.pages import fail, lms_view, notice
from peerlight.lti.launches.verifying import allow_deployment
from peerlight.lti.links.copies import undecided
from peerlight.lti.links.views import decide_copy
from peerlight.lti.messages import keys
from peerlight.lti.messages.vocabulary import ASKED_VARIABLES
from peerlight.lti.models import Failure, LmsMember, Platform
from peerlight.lti.registration import registering
from peerlight.lti.registration.forms import NewPlatformForm, PlatformForm

FAILURES_SHOWN = 30


@site_admin_view
def platforms(request: HttpRequest) -> HttpResponseBase:
    form = NewPlatformForm(request.POST if "name" in request.POST else None)
    if form.is_valid():
        registering.invite(form.instance)
        return redirect(form.instance)
    if "rotate" in request.POST:
        keys.rotate(at_once=request.POST["rotate"] == "at-once")
        messages.success(request, _("The new key is published."))
        return redirect(request.path)
    if "copy" in request.POST:
        decide_copy(request, undecided())
        return redirect(request.path)
    context = {
        "form": form,
        "platforms": Platform.objects.annotate(course_count=Count("courses")).order_by("name"),
        "keys": keys.published_keys(),
        "requests": undecided(),
        "failures": Failure.objects.select_related("platform").order_by("-pk")[:FAILURES_SHOWN],
    }
    return render(request, "peerlight/lti/platforms.html", context)


@site_admin_view
def platform(request: HttpRequest, platform_id: int) -> HttpResponseBase:
    shown = get_object_or_404(Platform, pk=platform_id)
    if "remove" in request.POST and not shown.courses.exists():
        shown.delete()
        return redirect("peerlight:lti_platforms")
    if "invite" in request.POST and not shown.is_registered:
        registering.invite(shown)
        return redirect(shown)
    if deployment_id := request.POST.get("allow_deployment"):
        allow_deployment(shown, deployment_id)
        messages.success(request, _("Launches from that deployment now work."))
        return redirect(shown)
    # On a row of its own, since a form changes its instance even when it finds errors.
    form = PlatformForm(request.POST or None, instance=Platform.objects.get(pk=shown.pk))
    if form.is_valid():
        messages.success(request, _("Settings saved."))
        return redirect(form.save())
    addresses = registering.Addresses.of(request, shown)
    context = {
        "platform": shown,
        "form": form,
        "addresses": addresses,
        "is_public": addresses.launch.startswith("https:"),
        "custom_parameters": [f"{name}={value}" for name, value in ASKED_VARIABLES.items()],
        "invitation_url": shown.is_inviting
        and public_url(request, reverse("peerlight:lti_register", args=[shown.invitation])),
        "failures": shown.failures.order_by("-pk")[:FAILURES_SHOWN],
        "course_count": shown.courses.count(),
        "last_launch": LmsMember.objects.filter(lms_course__platform=shown).aggregate(at=Max("launched_at"))["at"],
    }
    return render(request, "peerlight/lti/platform.html", context)


@lms_view
def register(request: HttpRequest, invitation: str) -> HttpResponseBase:
    invited = Platform.objects.filter(invitation=invitation).first()
    if invited is None or not invited.is_inviting:
        return notice(request, _("This link no longer works"), _("Ask Peerlight's admin for a new one."), 404)
    if not (configuration_url := request.GET.get("openid_configuration")):
        advice = _("Paste this page's address into your LMS, where it asks for a dynamic registration URL.")
        return notice(request, _("This link is for your LMS"), advice)
    addresses = registering.Addresses.of(request, invited)
    try:
        registering.register(invited, addresses, configuration_url, request.GET.get("registration_token", ""))
    except ServiceError as error:
        return fail(request, invited, LaunchError(str(error), _("The registration failed. The same link still works.")))
    return render(request, "peerlight/lti/registered.html")


@login_not_required
def jwks(request: HttpRequest) -> HttpResponseBase:
    return JsonResponse(keys.key_set(), headers={"Cache-Control": "public, max-age=300"})

"""The two steps of a launch: the login, which binds it to this browser, and the signed message."""

from datetime import timedelta
from urllib.parse import urlencode

import httpx
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.web.access import is_framed, public_url
from peerlight.lti.calls.transport import origin_of
from peerlight.lti.errors import TRY_AGAIN, LaunchError
from peerlight.lti.launches import visits
from peerlight.lti.launches.pages import fail, lms_view, notice
from peerlight.lti.launches.verifying import verify
from peerlight.lti.links import placing
from peerlight.lti.messages.claims import Launch, storable
from peerlight.lti.models import Handshake, LmsMember, Platform
from peerlight.lti.models.platforms import MAX_ID
from peerlight.lti.rosters.people import admit

HANDSHAKE_LIFE = timedelta(minutes=10)
LOGIN_PARAMETERS = ("iss", "client_id", "login_hint", "lti_message_hint", "lti_storage_target")
LAUNCH_PARAMETERS = ("state", "id_token", "error", "error_description")
MAX_HINT = 10_000
PROBE = "peerlight_lti_probe"


@lms_view
def login(request: HttpRequest, slug: str) -> HttpResponseBase:
    """Finds out whether the frame keeps cookies before going on, since Moodle's message hint works only once."""
    sent = request.POST or request.GET
    asked = {name: storable(str(sent[name])) for name in LOGIN_PARAMETERS if sent.get(name)}
    platform = Platform.objects.filter(slug=slug).first()
    try:
        _check_login(platform, asked)
    except LaunchError as error:
        return fail(request, platform, error)
    assert platform
    response: HttpResponse
    if not is_framed(request) or PROBE in request.COOKIES:
        handshake, authorise_url = _start(request, platform, asked)
        response = HttpResponseRedirect(authorise_url)
        _bind(response, handshake, HANDSHAKE_LIFE)
    elif "probed" not in sent:
        response = HttpResponseRedirect(f"{request.path}?{urlencode(asked | {'probed': 1})}")
        visits.set_frame_cookie(response, PROBE, "1")
    else:
        context: dict[str, object] = {"asked": asked}
        if target := asked.get("lti_storage_target"):
            handshake, authorise_url = _start(request, platform, asked, target[:MAX_ID])
            context |= {"handshake": handshake, "next": authorise_url, "origin": origin_of(platform.auth_url)}
        response = render(request, "peerlight/lti/no_cookies.html", context)
    return response


@lms_view
def launch(request: HttpRequest) -> HttpResponseBase:
    waiting = Handshake.objects.filter(
        state=storable(request.POST.get("state", "")), expires_at__gt=timezone.now(), platform__is_enabled=True
    )
    handshake = waiting.select_related("platform").first()
    platform = handshake.platform if handshake else None
    try:
        if handshake and handshake.storage_target and "proof" not in request.POST:
            sent = {name: request.POST[name] for name in LAUNCH_PARAMETERS if name in request.POST}
            context = {"handshake": handshake, "sent": sent, "origin": origin_of(handshake.platform.auth_url)}
            return render(request, "peerlight/lti/from_storage.html", context)
        if handshake:
            _check_browser(request, handshake)
        if not (handshake and waiting.delete()[0]):
            raise LaunchError(_("The launch was sent twice, came too late, or followed no LTI 1.3 login."), TRY_AGAIN)
        if "error" in request.POST:
            reason = f"{request.POST['error']} {request.POST.get('error_description', '')}"
            raise LaunchError(_("The LMS refused the login: %(reason)s") % {"reason": reason}, TRY_AGAIN)
        message = verify(handshake.platform, request.POST.get("id_token", ""), handshake.nonce)
        response = _enter(request, admit(handshake.platform, message), message, not handshake.storage_target)
    except LaunchError as error:
        return fail(request, platform, error)
    _bind(response, handshake, timedelta())
    return response


def _check_login(platform: Platform | None, asked: dict[str, str]) -> None:
    if platform is None or not platform.is_registered:
        raise LaunchError(_("The login URL belongs to no finished registration."))
    if not platform.is_enabled:
        raise LaunchError(_("This registration is turned off."))
    if asked.get("iss") != platform.issuer:
        raise LaunchError(_("The login came from issuer “%(issuer)s”.") % {"issuer": asked.get("iss", "")[:200]})
    if asked.get("client_id", platform.client_id) != platform.client_id:
        raise LaunchError(_("The login is for client ID “%(id)s”.") % {"id": asked["client_id"][:200]})
    if "login_hint" not in asked or max(map(len, asked.values())) > MAX_HINT:
        raise LaunchError(_("The login's hint is missing or too long."))


def _start(request: HttpRequest, platform: Platform, asked: dict[str, str], storage: str = "") -> tuple[Handshake, str]:
    now = timezone.now()
    Handshake.objects.filter(expires_at__lt=now).delete()
    handshake = Handshake.objects.create(platform=platform, storage_target=storage, expires_at=now + HANDSHAKE_LIFE)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": public_url(request, reverse("peerlight:lti_launch")),
        "state": handshake.state,
        "nonce": handshake.nonce,
    }
    hints = {name: value for name, value in asked.items() if name.endswith("_hint")}
    return handshake, str(httpx.URL(platform.auth_url).copy_merge_params(query | hints))


def _cookie_name(handshake: Handshake) -> str:
    """One for each login, since several can be under way at once."""
    return f"peerlight_lti_login_{handshake.state}"


def _bind(response: HttpResponse, handshake: Handshake, life: timedelta) -> None:
    path = reverse("peerlight:lti_launch")
    visits.set_frame_cookie(response, _cookie_name(handshake), handshake.proof if life else "", max_age=life, path=path)


def _check_browser(request: HttpRequest, handshake: Handshake) -> None:
    """Otherwise someone could send their own launch to a victim's browser, and so collect the victim's work."""
    if handshake.storage_target:
        proof = request.POST["proof"] if visits.comes_from_our_page(request) else ""
    else:
        proof = request.COOKIES.get(_cookie_name(handshake), "")
    if not constant_time_compare(proof, handshake.proof):
        raise LaunchError(
            _("The browser did not bring back the login's proof. It may block cookies, or Peerlight may lack https."),
            _("Allow cookies for this site, or ask your teacher to make the activity open in a new window."),
        )


def _enter(request: HttpRequest, person: LmsMember, message: Launch, has_cookie: bool) -> HttpResponse:
    member, data = person.member, {}
    try:
        if message.is_deep_linking and not member.is_teacher:
            raise Refusal(_("Only this course's teachers can add Peerlight activities."))
        placement = None if message.is_deep_linking else placing.follow(person.lms_course, message)
        if placement:
            path = placing.landing_page(member, placement)
        elif member.is_teacher:
            path = reverse("peerlight:lti_choose", args=[member.course_id])
            data = placing.Choosing.begin(message, person.lms_course)
        else:
            raise Refusal(_("Your teacher has not chosen an activity for this link yet."))
    except Refusal as refusal:
        if not member.is_teacher:
            return notice(request, _("There is nothing here yet"), refusal)
        # Only a copy that waits for consent stops a teacher, and that page says whom to ask.
        path = reverse("peerlight:lti_course", args=[member.course_id])
    return visits.begin(person, path, message.locale, data, has_cookie=has_cookie)

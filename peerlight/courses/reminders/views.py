from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from peerlight.courses.reminders import sending


@csrf_exempt  # the signed token is the proof, and mail programs post here without a form
def stop_reminders(request: HttpRequest, token: str) -> HttpResponseBase:
    if (member := sending.member_of(token)) is None:
        raise Http404
    if request.method == "POST":
        member.wants_reminders = False
        member.save(update_fields=["wants_reminders"])
    return render(request, "peerlight/reminders/stop_reminders.html", {"member": member})

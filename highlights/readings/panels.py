from django.http import HttpRequest

from highlights.readings.forms import SectionForm
from peerlight.courses.models import Member, Question
from peerlight.courses.slots import render_panel


def question_section(request: HttpRequest, member: Member, question: Question) -> str:
    form = SectionForm(question)
    if not form.readings.exists():
        return ""
    return render_panel(
        request,
        "peerlight/readings/panels/question_section.html",
        question=question,
        form=form,
        reading_id=form.initial["reading"],
    )

"""The site admin's pages on the text models."""

from datetime import timedelta
from typing import cast

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.conf import options
from peerlight.courses.models import Course
from peerlight.courses.web.access import site_admin_view
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.queueing import enqueue
from peerlight.ml.encoder import DEFAULT_ENCODER
from tmpi_curation.kinds import CATCH_UP, RETRAIN_TEXTS
from tmpi_curation.models import ModelState, Retraining, TrainingSettings
from tmpi_curation.scoring import versions
from tmpi_curation.scoring.figures import Comparison
from tmpi_curation.scoring.forms import TrainingSettingsForm
from tmpi_curation.scoring.reference import discipline_texts
from tmpi_curation.scoring.wording import FEATURE_GROUPS, MODELS
from tmpi_curation.text.paper.availability import Group, groups_off

# A job due within this time is looking in on a download. A later one is a retry, and the page need not wait for it.
CATCHING_UP = timedelta(seconds=10)


@site_admin_view
def text_models(request: HttpRequest) -> HttpResponseBase:
    if "load" in request.POST:
        ModelState.objects.update(retry_at=timezone.now())
        enqueue(CATCH_UP)
        return redirect(request.path)
    settings = TrainingSettings.current()
    form = TrainingSettingsForm(request.POST or None, instance=settings)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    active = {row.scope: row for row in StoredModel.objects.filter(kind=versions.KIND, is_active=True).defer("figures")}
    retrained = Retraining.objects.in_bulk()
    taught = set(Course.objects.values_list("discipline", flat=True).distinct())
    wanted = [versions.STARTER, *map(versions.label_of, active.values()), settings.bert, settings.style_encoder]
    wanted.append(options.ENTAILMENT_MODEL)
    soon = Job.objects.unfinished().filter(kind=CATCH_UP.name, run_after__lte=timezone.now() + CATCHING_UP)
    encoder = ModelState.objects.filter(name=options.ENCODER).first()
    others = ModelState.objects.filter(name__in=wanted).exclude(state=ModelState.State.READY)
    states = {model.state for model in (encoder, *others) if model}
    context = {
        "form": form,
        "encoder_name": options.ENCODER,
        "default_encoder": DEFAULT_ENCODER,
        "encoder": encoder,
        "others": others,
        "may_load": encoder is None or ModelState.State.FAILED in states,
        "is_loading": ModelState.State.LOADING in states,
        "is_busy": soon.exists(),
        "disciplines": [
            {"name": name, "title": title, "version": active.get(name), "last": retrained.get(name)}
            for name, title in Course.Discipline.choices
            if name in taught
        ],
    }
    return render(request, "peerlight/scoring/text_models.html", context)


@site_admin_view
def discipline_models(request: HttpRequest, discipline: str) -> HttpResponseBase:
    if discipline not in Course.Discipline.values:
        raise Http404
    if request.method == "POST":
        if "use" in request.POST:
            versions.put_in_use(discipline, _version(discipline, request.POST["use"]))
            messages.success(request, _("That model is now in use. Explanations are being scored again."))
        else:
            enqueue(RETRAIN_TEXTS, discipline)
        return redirect(request.path)
    last = Retraining.objects.filter(discipline=discipline).first()
    viewed = _version(discipline, request.GET.get("version", versions.STARTER))
    figures = viewed.figures if viewed else last.figures if last else {}
    stored = list(versions.versions_of(discipline))
    jobs = Job.objects.filter(kind=RETRAIN_TEXTS.name, scope=discipline).order_by("-pk")
    job = jobs.filter(state=Job.State.RUNNING).first() or jobs.first()
    context = {
        "title": Course.Discipline(discipline).label,
        "is_on": bool(options.ENCODER),
        "last": last,
        "viewed": viewed,
        "figures": figures,
        "versions": [(version, MODELS[version.name]) for version in stored],
        "uses_starter": not any(version.is_active for version in stored),
        "fewest_questions": versions.FEWEST_QUESTIONS,
        "fewest_texts": versions.FEWEST_VOTED_TEXTS,
        "features_off": [
            (FEATURE_GROUPS[off.group], "" if off.group == Group.TEXTBOOK else off.remedy)
            for off in groups_off(has_passages=discipline_texts(discipline).exists())
        ],
        "job": job,
        "is_busy": job and not job.finished_at,
    }
    if "best" in figures:
        context |= _comparison(cast(Comparison, figures))
    return render(request, "peerlight/scoring/discipline_models.html", context)


def _version(discipline: str, chosen: str) -> StoredModel | None:
    if chosen == versions.STARTER:
        return None
    if not chosen.isdecimal() or len(chosen) > 18:
        raise Http404
    return get_object_or_404(versions.versions_of(discipline), pk=chosen)


def _comparison(figures: Comparison) -> dict[str, object]:
    trials = [*figures["candidates"], figures["incumbent"], figures["length"]]
    importances = figures["importances"] or {"features": [], "model": "linear"}
    return {
        "trials": [
            {**trial, "title": MODELS[trial["model"]], "is_best": trial == figures["best"]}
            | {"is_incumbent": trial is figures["incumbent"]}
            for trial in trials
            if trial
        ],
        "left_out": [(MODELS[name], reason) for name, reason in figures["left_out"].items()],
        "importances": importances["features"],
        "importances_of": MODELS[importances["model"]],
    }

"""Versions of trained models, one of them active for each kind and scope."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from peerlight.jobs.models import MODELS_FOLDER, StoredModel

VERSIONS_KEPT = 10
# A file is written before its row, so a new one may yet get its row.
STRAY_AFTER = timedelta(days=1)


def store_model(
    kind: str, scope: object, data: bytes, *, name: str = "", figures: Mapping[str, object], promote: bool
) -> StoredModel:
    file = ContentFile(data, name=f"{kind}-{uuid4().hex}")
    model = StoredModel.objects.create(kind=kind, scope=str(scope), name=name, file=file, figures=figures)
    if promote:
        activate_model(model)
    for old in StoredModel.objects.filter(kind=kind, scope=str(scope), is_active=False).order_by("-pk")[VERSIONS_KEPT:]:
        old.delete()
        old.file.delete(save=False)
    return model


def active_model(kind: str, scope: object) -> StoredModel | None:
    return StoredModel.objects.filter(kind=kind, scope=str(scope), is_active=True).first()


@transaction.atomic
def activate_model(model: StoredModel) -> None:
    StoredModel.objects.filter(kind=model.kind, scope=model.scope, is_active=True).update(is_active=False)
    model.is_active = True
    model.save(update_fields=["is_active"])


def remove_stray_files() -> None:
    """Those left by a worker that died while writing."""
    with suppress(FileNotFoundError):
        found = {f"{MODELS_FOLDER}/{name}" for name in default_storage.listdir(MODELS_FOLDER)[1]}
        for path in found.difference(StoredModel.objects.values_list("file", flat=True)):
            if default_storage.get_modified_time(path) < timezone.now() - STRAY_AFTER:
                default_storage.delete(path)

"""Downloading and loading models beside the jobs, so that a slow or failed download holds up no ranking."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from django.db import connection
from django.utils import timezone

from peerlight.conf import options
from peerlight.jobs.encoding import site_encoder
from peerlight.jobs.queueing import enqueue
from peerlight.ml.encoder import Encoder
from tmpi_curation.kinds import CATCH_UP
from tmpi_curation.models import ModelState

FIRST_RETRY = timedelta(minutes=2)
LONGEST_RETRY = timedelta(hours=6)
LOOK_AGAIN_SECONDS = 3
FORGOTTEN_AFTER_SECONDS = 6 * 3600

Loaded = TypeVar("Loaded")


class NotLoaded(Exception):
    """The model cannot be used now. A job has been queued for when it may be."""


class StillLoading(NotLoaded):
    pass


class _Loader(threading.Thread):
    def __init__(self, load: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.load, self.error = load, ""
        self.value: object = None
        self.is_recorded, self.used_at = False, time.monotonic()

    def run(self) -> None:
        try:
            self.value = self.load()
        except Exception as error:
            self.error = str(error) or type(error).__name__
        finally:
            connection.close()


_loaders: dict[str, _Loader] = {}


def obtain(name: str, load: Callable[[], Loaded], *, wait: bool) -> Loaded:
    """What `load` returns. It runs once in each process, in a thread with a database connection of its own."""
    loader = _loaders.get(name) or _start(name, load)
    loader.used_at = time.monotonic()
    while loader.is_alive():
        ModelState.objects.filter(name=name).update(bytes_fetched=_bytes_fetched(name))
        if not wait:
            enqueue(CATCH_UP, wait_seconds=LOOK_AGAIN_SECONDS)
            raise StillLoading(name)
        loader.join(LOOK_AGAIN_SECONDS)
    if loader.error:
        del _loaders[name]
        raise _put_off(_record_failure(name, loader.error))
    if not loader.is_recorded:
        ModelState(name=name, state=ModelState.State.READY).save()
        loader.is_recorded = True
    return loader.value  # type: ignore[return-value]


def loaded_encoder(*, wait: bool) -> Encoder:
    encoder = site_encoder()
    obtain(options.ENCODER, encoder.load, wait=wait)
    return encoder


def wait_briefly(seconds: float) -> None:
    if loader := next((loader for loader in _loaders.values() if loader.is_alive()), None):
        loader.join(seconds)


def forget_models(unused_for_seconds: float = 0) -> None:
    for name, loader in list(_loaders.items()):
        if not loader.is_alive() and time.monotonic() - loader.used_at >= unused_for_seconds:
            del _loaders[name]


def _start(name: str, load: Callable[[], object]) -> _Loader:
    state, _ = ModelState.objects.get_or_create(name=name)
    if state.retry_at > timezone.now():
        raise _put_off(state)
    state.state = ModelState.State.LOADING
    state.save()
    # Versions that have been replaced would otherwise stay in memory. The encoder stays there regardless.
    if name != options.ENCODER:
        forget_models(FORGOTTEN_AFTER_SECONDS)
    _loaders[name] = loader = _Loader(load)
    loader.start()
    # Time enough for what needs no download and no new library.
    loader.join(0.2)
    return loader


def _record_failure(name: str, error: str) -> ModelState:
    state, _ = ModelState.objects.get_or_create(name=name)
    state.retry_at = timezone.now() + min(FIRST_RETRY * 2 ** min(state.failures, 10), LONGEST_RETRY)
    state.state, state.error, state.failures = ModelState.State.FAILED, error, state.failures + 1
    state.save()
    return state


def _put_off(state: ModelState) -> NotLoaded:
    enqueue(CATCH_UP, wait_seconds=(state.retry_at - timezone.now()).total_seconds() + 1)
    return NotLoaded(state.error)


def _bytes_fetched(name: str) -> int:
    from huggingface_hub.constants import HF_HUB_CACHE

    # A file is renamed as its download ends.
    with suppress(OSError):
        return sum(
            file.stat().st_size for file in Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}/blobs").iterdir()
        )
    return 0

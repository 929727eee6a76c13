"""Peerlight's settings. Each is `PEERLIGHT_<NAME>` in Django's settings, read when used."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings


@dataclass(frozen=True)
class Options:
    # Jobs go through the project's Celery app. Otherwise `run_jobs` processes take them from the database.
    USE_CELERY: bool = False
    # Commands that use the database migrate it first. A host project runs its own migrations.
    MIGRATE_ON_DEMAND: bool = False
    # The site's public address, for links in mail and for an LMS.
    URL: str = ""
    SENDS_MAIL: bool = False
    NIGHTLY_HOUR: int = 3
    # The name of a URL that takes an invitation's token and makes an account. Empty where the host has its own.
    SIGN_UP_URL_NAME: str = ""
    # A model on the Hugging Face hub, or a folder. It screens explanations and matches sentences with questions.
    ENCODER: str = "sentence-transformers/all-MiniLM-L6-v2"
    # This model, or a folder that holds it. Empty judges soundness by the encoder alone.
    ENTAILMENT_MODEL: str = "cross-encoder/nli-deberta-v3-base"
    # How long work waits with no sign of a worker before the rules alone let an explanation be shown.
    SCREENING_WAIT_SECONDS: float = 20

    def __getattribute__(self, name: str) -> Any:
        return getattr(settings, f"PEERLIGHT_{name}", super().__getattribute__(name))


options = Options()

import gc
import os
from array import array

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from tmpi_curation.text.screening.dictionary import letter_surprise, word_counts


def _pack(counts: dict[str, int]) -> None:
    """Loading leaves the words scattered among freed memory. Made afresh, with equal counts shared, they take half."""
    words, numbers = "\n".join(counts), array("q", counts.values())
    counts.clear()
    shared: dict[int, int] = {}
    counts.update(zip(words.split("\n"), (shared.setdefault(n, n) for n in numbers), strict=True))


os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
application = get_wsgi_application()
# Imports every view and loads the screening rules' dictionary now, so that the first student does not wait for them.
reverse("healthz")
letter_surprise("peerlight")
_pack(word_counts())
# What is loaded by now stays for good. Left unscanned, it costs no pauses and stays shared among forked workers.
gc.collect()
gc.freeze()
# A request makes thousands of short-lived objects, which the default of 700 would scan several times.
gc.set_threshold(20_000)

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from tmpi_curation.text.screening.dictionary import load_compactly

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
application = get_wsgi_application()
# Imports every view and loads the screening rules' dictionary now, so that the first student does not wait for them.
reverse("healthz")
load_compactly()
# What is loaded by now stays for good. Left unscanned, it costs no pauses and stays shared among forked workers.
gc.collect()
gc.freeze()
# A request makes thousands of short-lived objects, which the default of 700 would scan several times.
gc.set_threshold(20_000)

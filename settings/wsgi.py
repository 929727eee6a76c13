import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
application = get_wsgi_application()
# Imports every view now, so that the first student does not wait for it.
reverse("healthz")

"""The site's own settings, with its state in a folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["PEERLIGHT_DATA"] = tempfile.mkdtemp(prefix="peerlight-test-")
atexit.register(shutil.rmtree, os.environ["PEERLIGHT_DATA"], ignore_errors=True)
for name in ("REDIS_URL", "PEERLIGHT_URL"):
    os.environ.pop(name, None)
# Playwright keeps an event loop running in the thread where tests also use the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from settings.base import *  # noqa: E402, F403
from settings.base import DATA, DATABASES  # noqa: E402

# Loading torch is slow, so only the tests of the text models turn them on.
PEERLIGHT_ENCODER = ""
PEERLIGHT_ENTAILMENT_MODEL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that a live server's threads each have a connection, as they do on a real site.
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0

"""The site's own settings, with its state in a folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["PEERLIGHT_DATA"] = tempfile.mkdtemp(prefix="peerlight-test-")
atexit.register(shutil.rmtree, os.environ["PEERLIGHT_DATA"], ignore_errors=True)

from settings.base import *  # noqa: E402, F403

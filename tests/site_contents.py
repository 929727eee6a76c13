"""A digest of each table and file of a site, made without the backup's own code, to judge a restore by."""

import hashlib
import json
from pathlib import Path
from pprint import pformat

from django.apps import apps
from django.conf import settings

from tests import servers


def contents():
    tables = {
        model._meta.label: _digest_of_rows(model._base_manager.values_list())
        for model in apps.get_models(include_auto_created=True)
    }
    root = Path(settings.MEDIA_ROOT)
    files = (path for path in root.rglob("*") if path.is_file())
    return tables | {str(path.relative_to(root)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def evaluate_in(environment, expression):
    """On another site, with `contents`, `apps` and `import_string` in reach. The value comes back through JSON."""
    imports = f"from {__name__} import *; from django.utils.module_loading import import_string"
    script = f"{imports}; print(json.dumps({expression}))"
    return json.loads(servers.manage(environment, "shell", "-v0", "-c", script))


def _digest_of_rows(rows):
    lines = sorted("|".join(map(_as_text, row)) for row in rows)
    return f"{len(lines)} rows, {hashlib.sha256(repr(lines).encode()).hexdigest()}"


def _as_text(value):
    """PostgreSQL gives bytes as a view, sorts the keys in JSON, and keeps no sign on a zero there."""
    if isinstance(value, dict | list):
        return pformat(json.loads(json.dumps(value), parse_float=lambda text: float(text) + 0), width=10**9)
    return repr(bytes(value) if isinstance(value, memoryview) else value + 0 if isinstance(value, float) else value)

"""The `peerlight` command, which is also manage.py."""

import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.base")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    program, *words = sys.argv
    if not words or words[0].startswith("--port"):
        words.insert(0, "serve")
    execute_from_command_line([program, *words])

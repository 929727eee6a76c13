"""Brings every catalogue into line with the source. docs/languages.md shows its use."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import templatize

from peerlight.commands import PeerlightCommand

ROOT = Path(__file__).parents[3]
# The app that holds each catalogue, and what it covers. Shared code goes with courses, which every site installs.
CATALOGUES = {
    "peerlight/courses": ["peerlight/courses/**/*", "peerlight/formats/**/*", "peerlight/ml/*", "peerlight/*"],
    "peerlight/jobs": ["peerlight/jobs/**/*"],
    "peerlight/lti": ["peerlight/lti/**/*"],
    "tmpi_curation": ["tmpi_curation/**/*"],
    "highlights": ["highlights/**/*"],
    "settings": ["settings/**/*", "templates/**/*"],
}
KEYWORDS = "gettext_noop gettext_lazy ngettext_lazy:1,2 pgettext:1c,2 pgettext_lazy:1c,2 npgettext:1c,2,3"


def gettext_tool(*command: str | Path, given: bytes = b"", folder: str | None = None) -> bytes:
    done = subprocess.run(command, input=given, cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise CommandError(done.stderr.decode())
    return done.stdout


def marked_strings(app: str) -> bytes:
    """As a PO template."""
    paths = sorted(path for pattern in CATALOGUES[app] for path in ROOT.glob(pattern))
    names = [path.relative_to(ROOT) for path in paths if path.suffix in (".py", ".html", ".txt")]
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            text, copy = (ROOT / name).read_text("utf-8"), Path(folder, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text if name.suffix == ".py" else templatize(text, origin=str(name)), "utf-8")
        options = ["-LPython", "--from-code=UTF-8", "--add-comments=Translators", "--add-location=file", "-o-"]
        keywords = [f"--keyword={each}" for each in KEYWORDS.split()]
        found = gettext_tool("xgettext", *options, *keywords, *names, folder=folder)
    # Without its date, so that a catalogue changes only when its strings do.
    return b"".join(line for line in found.splitlines(keepends=True) if not line.startswith(b'"POT-Creation-Date'))


def catalogue(app: str, language: str) -> Path:
    return ROOT / app / "locale" / language / "LC_MESSAGES" / "django.po"


def refreshed(app: str, language: str, *known: Path) -> bytes:
    """The catalogue with today's strings, its gaps filled from the `known` catalogues."""
    options = ["--quiet", "--no-fuzzy-matching", *(f"--compendium={path}" for path in known)]
    merged = gettext_tool("msgmerge", *options, catalogue(app, language), "-", given=marked_strings(app))
    return gettext_tool("msgattrib", "--no-obsolete", "--no-wrap", "--force-po", given=merged)


def untranslated(content: bytes) -> bytes:
    return gettext_tool("msgattrib", "--untranslated", "--no-wrap", given=content)


def compiled(path: Path) -> bytes:
    """Fails where a translation's placeholders or plural forms are wrong."""
    return gettext_tool("msgfmt", "--check-format", "--check-header", "-o-", path)


class Command(PeerlightCommand):
    help = "Refreshes and compiles a language's catalogues, and prints the strings that still lack a translation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("filled", nargs="*", type=Path, help="earlier output, with its translations filled in")
        parser.add_argument("--language", default="fr")

    def handle(self, *args: str, filled: list[Path], language: str, **options: Any) -> None:
        if not shutil.which("xgettext"):
            raise CommandError("This needs GNU gettext.")
        paths = {app: catalogue(app, language) for app in CATALOGUES}
        for app, path in paths.items():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                start = ["msginit", "--no-translator", f"--locale={language}.UTF-8", "-i-", "-o-"]
                path.write_bytes(gettext_tool(*start, given=marked_strings(app)))
        for app, path in paths.items():
            # msgmerge would take a blank plural for a translation, and leave it blank.
            path.write_bytes(gettext_tool("msgattrib", "--translated", "--force-po", path))
            path.write_bytes(refreshed(app, language, *filled, *paths.values()))
            path.with_suffix(".mo").write_bytes(compiled(path))
        missing = untranslated(gettext_tool("msgcat", "--use-first", *paths.values()))
        self.stdout.write(missing.decode(), ending="")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError
from django.utils import timezone

from peerlight.commands import PeerlightCommand

from ...operations.backups.archive import back_up


class Command(PeerlightCommand):
    help = "Writes the database and the files to one zip file, while the site runs, and prints its path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a new .zip file, or a folder in which to name one by the time")

    def handle(self, *args: str, path: Path, **options: Any) -> None:
        if path.suffix.lower() != ".zip":
            path /= f"peerlight-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            contents = back_up(path, self.doing)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error}") from error
        except DatabaseError as error:
            raise CommandError(f"Cannot read the database. Is this the site's, and is it migrated? {error}") from error
        self.tell(f"Backed up {contents.rows:,} rows and {contents.files:,} files.")
        self.stdout.write(str(path))

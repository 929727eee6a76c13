from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from peerlight.commands import PeerlightCommand
from peerlight.courses.models import Course

from ...operations.backups.archive import restore, stored_files


class Command(PeerlightCommand):
    help = "Fills an empty site from a backup, whichever database or earlier version made it. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--replace", action="store_true", help="delete everything that this site holds now")

    def handle(self, *args: str, path: Path, replace: bool, **options: Any) -> None:
        if not path.is_file():
            raise CommandError(f"{path}: There is no such file.")
        self.doing("Preparing the database")
        self.prepare_database()
        if not replace and (User.objects.exists() or Course.objects.exists() or any(stored_files())):
            raise CommandError("This site has accounts, courses or files already. Add --replace to delete them all.")
        try:
            contents = restore(path, self.doing)
        except OSError as error:
            raise CommandError(f"Cannot finish restoring: {error}. Put that right, and run it again.") from error
        self.tell(f"Restored {contents.rows:,} rows and {contents.files:,} files. Now start the site.")

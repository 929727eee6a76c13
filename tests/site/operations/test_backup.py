import sqlite3
import zipfile
from contextlib import closing
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection

from peerlight.courses.questions.images import store_image
from peerlight.jobs.models import Embedding
from peerlight.jobs.store import store_model
from settings.operations.backups import archive, tables
from tests import servers
from tests.banks import png
from tests.classroom import Classroom, make_user
from tests.highlights.lesson import ICE, Lesson
from tests.site_contents import contents, evaluate_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    room = Classroom()
    room.seed()
    Lesson(room).mark(room.answered(room.right, 'Déjà 🌊 "vu",\n\\ %s and so equal.'), ICE)
    store_image(room.course.pk, png())
    store_model("m", 1, b"\0\xff", figures={"loss": 0.1, "none": None}, promote=True)
    Embedding.objects.create(encoder="e", digest="d", vector=bytes(range(256)))
    call_command("backup", tmp_path / "new" / "folder", stdout=StringIO())
    (path,) = tmp_path.glob("new/folder/*.zip")
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy := path.with_name("copy.zip"), "w") as new:
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data)
    return copy


def test_a_restore_puts_back_every_row_and_file_but_only_when_told_to_replace(backup):
    original = contents()
    assert backup.stat().st_mode & 0o077 == 0
    make_user()
    store_model("m", 1, b"later", figures={}, promote=True)
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    call_command("restore", backup, replace=True)
    assert contents() == original


def test_both_say_how_far_they_have_got(backup):
    said = []
    rows, files = archive.back_up(backup, said.append)
    assert archive.restore(backup, said.append) == (rows, files)
    for doing in ("Copying", "Restoring"):
        assert {f"{doing} rows: {rows:,} of {rows:,}", f"{doing} files: {files} of {files}"} <= set(said)


@pytest.mark.skipif(not servers.has_postgres_and_redis(), reason="PostgreSQL is not installed.")
def test_a_site_moves_to_postgresql(backup, tmp_path, settings):
    with servers.postgres() as database:
        moved = servers.site_environment(tmp_path / "moved", DATABASE_URL=database.url)
        servers.manage(moved, "restore", backup)
        asked = "[contents(), settings.SECRET_KEY, apps.get_model('auth.User').objects.create().pk]"
        assert evaluate_in(moved, asked) == [contents(), settings.SECRET_KEY, User.objects.latest("pk").pk + 1]


def test_a_bad_backup_is_refused_and_changes_nothing(backup):
    original, users = contents(), "tables/auth_user.jsonl"
    for message, change in {
        "not a Peerlight backup": lambda members: {},
        "A newer version": lambda members: members | {archive.MANIFEST: '{"migrations": ["auth.9999"], "rows": 0}'},
        "tables are not those": lambda members: members | {archive.MANIFEST: '{"migrations": [], "rows": 0}'},
        "outside the site's storage": lambda members: members | {"files/peerlight/../../outside": ""},
        "refused a row of auth_user": lambda members: (
            members | {users: members[users] + members[users].split(b"\n")[1]}
        ),
    }.items():
        with pytest.raises(CommandError, match=message):
            call_command("restore", rewritten(backup, change), replace=True)
    flipped = rewritten(backup, dict)
    flipped.write_bytes(flipped.read_bytes().replace(b"Mechanics", b"Mechanicz"))
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", flipped, replace=True)
    assert contents() == original


@pytest.mark.skipif(connection.vendor != "sqlite", reason="The faults benchmark covers PostgreSQL.")
def test_a_backup_sees_one_moment_and_holds_up_no_writer():
    make_user()
    with tables.snapshot(), closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as writer:
        assert User.objects.count() == 1
        writer.executescript("DELETE FROM auth_user")
        assert User.objects.count() == 1
    assert User.objects.count() == 0

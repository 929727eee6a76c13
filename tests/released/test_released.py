"""What a release stored opens whole today. make.py recorded it, along with what that release itself reported."""

import gzip
import json
import subprocess
from io import StringIO
from pathlib import Path
from zipfile import ZipFile

import jwt
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from peerlight.courses.questions.images import read_image
from peerlight.lti.messages import keys
from peerlight.lti.models import SigningKey
from tests import servers
from tests.classroom import Classroom
from tests.released.corrections import CORRECTIONS
from tests.released.make import SECRET
from tests.released.report import Caller, questions_of, report
from tests.site_contents import contents, evaluate_in

HERE = Path(__file__).parent
pytestmark = pytest.mark.parametrize("release", [HERE / name for name in CORRECTIONS], ids=list(CORRECTIONS))


def recorded(release):
    return json.loads(gzip.decompress((release / "report.json.gz").read_bytes()))


def differences(then, now, path=""):
    """By path, what was and what is. A field that has been added since is no difference."""
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        then, now = dict(enumerate(then)), dict(enumerate(now))
    if not (isinstance(then, dict) and isinstance(now, dict)):
        return {} if then == now else {path: (then, now)}
    inner = (differences(value, now.get(name, "(gone)"), f"{path}/{name}") for name, value in then.items())
    return {where: pair for found in inner for where, pair in found.items()}


def test_its_database_and_files_open_whole(release, tmp_path):
    with ZipFile(release / "data-folder.zip") as archive:
        archive.extractall(tmp_path)

    def upgraded(**variables):
        environment = servers.site_environment(tmp_path, **variables)
        servers.manage(environment, "migrate")
        return evaluate_in(environment, "import_string('tests.released.report.report')()")

    if connection.vendor == "sqlite":
        now = upgraded()
    else:
        with servers.postgres() as server:
            load = [servers.find_program("psql"), "-qX", "-v", "ON_ERROR_STOP=1", server.url]
            subprocess.run(load, input=gzip.decompress((release / "postgresql.sql.gz").read_bytes()), check=True)
            now = upgraded(DATABASE_URL=server.url)
    assert differences(recorded(release), now) == CORRECTIONS[release.name]


@pytest.mark.django_db(transaction=True)
def test_its_backup_restores_whole_or_not_at_all(release, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    Classroom().seed()
    before = contents()
    with ZipFile(release / "backup.zip") as whole, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in whole.namelist():
            bad.writestr(name, whole.read(name) + b"[]\n" * name.endswith("auth_user.jsonl"))
    with pytest.raises(CommandError, match="nothing was restored"):
        call_command("restore", tmp_path / "bad.zip", replace=True)
    assert contents() == before

    call_command("restore", release / "backup.zip", replace=True)
    call_command("migrate", check_unapplied=True)
    assert differences(recorded(release), report()) == CORRECTIONS[release.name]


def test_its_question_export_imports_whole_and_once(release, classroom):
    then, course = recorded(release)["Physics"]["questions"], classroom.course
    for added in (len(then), 0):
        call_command("import_questions", release / "questions.json", course=str(course.pk), stdout=(said := StringIO()))
        assert f"Added: {added}." in said.getvalue()
    changed = differences(then, questions_of(Caller(classroom.teacher.member.user, course.pk)))
    assert [path for path in changed if not path.endswith(("/id", "/version"))] == []
    assert read_image(course.pk, then["Typo"]["stem"].rpartition("(")[2].rstrip(")"))


def test_its_signing_key_still_signs(release, db, settings):
    """One that no longer unseals is replaced in silence, and an LMS that holds a copy then refuses every grade."""
    settings.SECRET_KEY = SECRET
    stored = SigningKey.objects.create(
        signs_from=timezone.now(), **json.loads((release / "signing-key.json").read_text())
    )
    assert jwt.decode(keys.sign({"sub": "us"}), jwt.PyJWK(stored.public_jwk), ["RS256"])["sub"] == "us"

"""Records what a release stores, and what it says about it: `python -m tests.released.make CHECKOUT NAME`.

Run it once for each release, on a checkout of that release, and commit the folder NAME that appears beside this file.
"""

import gzip
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests import servers

HERE = Path(__file__).parent
SECRET = "not a secret"
# Reading a review draws it, so the first report is thrown away. Its sign-ins are not worth keeping.
RECORD = """
import json, report, story
from django.contrib.sessions.models import Session
story.tell()
report.report()
print(json.dumps(report.report(), ensure_ascii=False, separators=(",", ":")))
Session.objects.all().delete()
"""
# A key made for this alone, which no LMS trusts.
SIGNING_KEY = """
import json
from peerlight.lti import keys
keys.key_set()
print(json.dumps(keys.published_keys().values("kid", "public_jwk", "sealed").get()))
"""
# What only some versions of psql understand.
PARTICULAR = re.compile(rb"^(\\(un)?restrict|SET transaction_timeout|-- Dumped) .*\n", re.MULTILINE)


def make(checkout, target, scratch):
    def manage(*words, data="site", **variables):
        variables |= {"PYTHONPATH": str(HERE), "PYTHONDONTWRITEBYTECODE": "1", "PEERLIGHT_SECRET_KEY": SECRET}
        environment = servers.site_environment(scratch / data, **variables)
        command = [sys.executable, checkout / "manage.py", *words]
        return subprocess.run(command, env=environment, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout

    manage("migrate")
    expected = manage("shell", "-v0", "-c", RECORD)
    target.mkdir()
    (target / "report.json.gz").write_bytes(gzip.compress(expected))
    manage("backup", target / "backup.zip")
    manage("export_questions", target / "questions.json", "--course", "Physics")
    with closing(sqlite3.connect(scratch / "site/peerlight.sqlite3")) as database:
        database.execute("VACUUM")
    with ZipFile(target / "data-folder.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted((scratch / "site").rglob("*")):
            archive.write(path, path.relative_to(scratch / "site"))
    with servers.postgres() as server:
        manage("restore", target / "backup.zip", data="moved", DATABASE_URL=server.url)
        dump = subprocess.check_output([servers.find_program("pg_dump"), "--no-owner", server.url])
    (target / "postgresql.sql.gz").write_bytes(gzip.compress(PARTICULAR.sub(b"", dump)))
    (target / "signing-key.json").write_bytes(manage("shell", "-v0", "-c", SIGNING_KEY))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(sys.argv[1]).resolve(), HERE / sys.argv[2], Path(folder))

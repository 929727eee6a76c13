from io import StringIO

from django.core.management import call_command

from tests import servers

SCRIPT = """
import sys
from django.conf import settings
from django.core.management import call_command
import settings.wsgi as site
from tests.classroom import Classroom, RIGHT_TEXTS

call_command("migrate", verbosity=0)
settings.ALLOWED_HOSTS, settings.PEERLIGHT_SCREENING_WAIT_SECONDS = ["testserver"], 0
room = Classroom()
first, second = (room.answered(room.right, text) for text in RIGHT_TEXTS[:2])
assert second.post("peer_draft", room.activity.pk, text="idk").status_code == 200
assert second.vote_for(first).status_code == 200
assert room.teacher.get("question_report", room.question.pk).status_code == 200
print("loaded:", *{"torch", "spacy", "sklearn", "gensim", "transformers", "scipy", "matplotlib"} & set(sys.modules))
"""


def test_a_web_process_loads_no_heavy_library(tmp_path):
    assert (
        servers.manage(servers.site_environment(tmp_path), "shell", "-v0", "-c", f"exec({SCRIPT!r}, {{}})").strip()
        == "loaded:"
    )


def test_the_models_have_their_migrations_and_the_schema_is_clean(db):
    call_command("makemigrations", check=True, dry_run=True)
    schema = StringIO()
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=schema)
    assert "openapi:" in schema.getvalue()

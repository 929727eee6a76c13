"""Where this part attaches to a course."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from peerlight.formats.wording import use_translator
from peerlight.jobs.kinds import JobKind, register_job

# So that what the file readers say is in the language of the person who sent the file.
use_translator(translation)

IMPORT_QUESTIONS = register_job(
    JobKind("import_questions", _("Import questions"), "peerlight.courses.questions.library.imports.run_import")
)

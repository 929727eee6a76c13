"""Where this part attaches to a course."""

from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import JobKind, register_job

IMPORT_QUESTIONS = register_job(
    JobKind("import_questions", _("Import questions"), "peerlight.courses.library.imports.run_import")
)

"""What features can follow. Each is sent inside the transaction that makes the change, so a receiver's own writes are
as durable as it is. A host orders its apps as it likes, so no receiver may count on another having run.

The two that concern copying are in copying/content.py.
"""

from collections.abc import Callable, Collection

from peerlight.courses.models import Assignment, Attempt, Choice, Course, Member, Question, QuestionVersion
from peerlight.courses.plugins import Hook

# With the ids of the members whose grade may have changed, or None when the assignment itself has.
grades_changed: Hook[[Assignment, Collection[int] | None], None] = Hook()
# Its questions, or the marks for their answers, have changed. A receiver may raise `Refusal`, which undoes the change.
marks_offered: Hook[[Assignment], None] = Hook()
# The attempt has its activity loaded.
first_answer_recorded: Hook[[Attempt], None] = Hook()
# With its version until now, if any. Not sent for those added in bulk, which nothing uses yet.
question_saved: Hook[[Question, QuestionVersion | None], None] = Hook()
# Before an edit. A receiver returns the ids of the choices that its own records point at.
choices_sought: Hook[[Question], set[int | None]] = Hook()
# With the choices that have samples, of questions just added in bulk.
samples_added: Hook[[Course, list[Choice]], None] = Hook()
# Before students' texts from a file are offered as samples. A receiver returns a test of whether peers may see one.
sample_screen_sought: Hook[[Question], Callable[[str], bool]] = Hook()
# With those texts, once they are saved as samples.
samples_imported: Hook[[Question, Collection[str]], None] = Hook()
# Someone has left, come back or changed role, so what was counted may be out of date.
members_changed: Hook[[Course], None] = Hook()
# Each feature removes what it holds by or about them, derived data included. Their row is still whole.
member_erased: Hook[[Member], None] = Hook()
# Once it is saved, with whether they have asked to unshare all that they wrote.
consent_changed: Hook[[Member, bool], None] = Hook()
# A student's kept place, then the absorbed one. Their attempts have moved, and each feature now moves its own rows.
members_merged: Hook[[Member, Member], None] = Hook()

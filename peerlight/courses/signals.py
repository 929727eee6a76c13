"""Each is sent inside the transaction that makes the change, so a receiver's own writes are as durable as it is."""

from django.dispatch import Signal

# `assignment`, and `member_ids`: whose grade may have changed, or None for everyone's.
grades_changed = Signal()
# `attempt`, with its `activity` loaded.
first_answer_recorded = Signal()
# `question`, and `previous`: its version until now, if any. Not sent for those added in bulk, which nothing uses yet.
question_saved = Signal()
# `question`, about to be edited. A receiver returns the ids of the choices that its own records point at.
choices_sought = Signal()
# `course`, and `choices`: those that have samples, of questions just added in bulk.
samples_added = Signal()
# `course`: someone has left, come back or changed role, so what was counted may be out of date.
roster_changed = Signal()
# `copies`, a `copying.Copies`: content has been copied, and each feature now adds its own part of it.
content_copied = Signal()
# `member`: each feature removes what it holds by or about them, derived data included.
member_erased = Signal()
# `member`, whose consent has been saved, and `stops_sharing`: they have asked to unshare all that they wrote.
consent_changed = Signal()
# `kept` and `absorbed`: one student's two places. Their attempts have moved, and each feature now moves its own rows.
members_merged = Signal()

"""Whether a question's key may be wrong, in which case selection must not teach it."""

from django.db.models import Count

from peerlight.courses.models import Attempt, Question
from peerlight.courses.models.courses import counted
from peerlight.courses.questions.editions import editions_of
from tmpi_curation.insight.counts import Counts, Row
from tmpi_curation.models.reports import QuestionFigures


def doubts_key(question: Question) -> bool:
    """By the reports' two signs. Both read first answers alone, so favouring the key cannot hide its own mistake.

    Students who have yet to review count too, since in class they all answer before anyone does.
    """
    edition = editions_of([question.pk])[question.pk][-1]
    answers = Attempt.objects.filter(counted("member"), version__in=edition.versions, first_choice__isnull=False)
    firsts = answers.order_by().values_list("first_choice").annotate(Count("member", distinct=True))
    rows = (Row(choice, choice, students, reviewed=0, certain=0) for choice, students in firsts)
    counts = Counts(rows, edition.version.options, edition.grading_key)
    figures = QuestionFigures.objects.filter(question=question, rival__in=counts.distractors).first()
    return bool(counts.key) and (counts.landslide is not None or (figures is not None and figures.hold_for(edition)))

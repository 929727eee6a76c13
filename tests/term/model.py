"""What a course should hold, in plain Python. It follows docs/grades.md, and imports nothing of the product."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil

GRACE = timedelta(minutes=10)
LATE_PENALTY = 10


def record(cls):
    """Each is equal only to itself, and goes by its name in the report of a failure."""
    cls.__repr__ = lambda self: repr(getattr(self, "title", None) or getattr(self, "name", None) or self.text)
    return dataclass(eq=False, repr=False)(cls)


@record
class Choice:
    text: str
    is_right: bool = False
    id: int | None = None


@record
class Question:
    id: int
    title: str
    choices: list[Choice]
    # By number: each choice in the order shown, with its wording at the time.
    versions: dict[int, dict[Choice, str]] = field(default_factory=dict)
    meaning: int = 0

    @property
    def secret(self):
        return f"Only the teacher knows why, in {self.title}."


@record
class Student:
    id: int
    name: str
    is_enrolled: bool = True
    extra_hours: int = 0
    notes: list[str] = field(default_factory=list)


@record
class Assignment:
    id: int
    title: str
    due_at: datetime | None = None
    reveal: str = "finishing"
    late_hours: int = 0
    weight: int = 1
    # Taking part, first answer right, final answer right.
    parts: tuple[int, int, int] = (50, 0, 50)
    is_published: bool = True
    requires_explanation: bool = True
    extensions: dict[Student, datetime] = field(default_factory=dict)
    overrides: dict[Student, float] = field(default_factory=dict)

    def late_after(self, student):
        due_at = self.due_at + timedelta(hours=student.extra_hours)
        return max(due_at, self.extensions.get(student, due_at)) + GRACE

    def closes_at(self, student):
        return self.late_after(student) + timedelta(hours=self.late_hours)


@record
class Answer:
    seen: dict[Choice, str]
    meaning: int
    first: Choice
    final: Choice
    text: str
    at: datetime
    has_voted: bool = False
    has_finished: bool = False
    did_every_step: bool = False
    is_credited: bool = False
    is_hidden: bool = False
    is_junk: bool = False
    rewrite: str = ""
    # For explaining, where it has been in question: missing, rewritten, granted or withheld.
    credit: str = ""
    # A rewrite has earned it, so a teacher who withholds it has the last word.
    is_past_rewriting: bool = False
    # There was a moment when the student could have learnt whether it is right.
    was_markable: bool = False

    def verdict(self, choice):
        """None counts in full."""
        return None if self.is_credited else choice.is_right

    def letter(self, choice):
        return "ABCDEFGHIJ"[list(self.seen).index(choice)]


@record
class Asking:
    id: int
    assignment: Assignment
    question: Question
    kind: str
    phase: str = ""
    is_dropped: bool = False
    answers: dict[Student, Answer] = field(default_factory=dict)
    drafts: dict[Student, list[str]] = field(default_factory=dict)

    @property
    def title(self):
        return f"{self.question.title} in {self.assignment.title}"


@record
class Course:
    now: datetime
    students: list[Student] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    askings: list[Asking] = field(default_factory=list)
    erased_texts: list[str] = field(default_factory=list)
    reading_id: int = 0
    names_used: int = 0
    title: str = "Mechanics"

    def fresh(self, stem):
        self.names_used += 1
        return f"{stem} {self.names_used}"

    @property
    def enrolled(self):
        return [student for student in self.students if student.is_enrolled]

    @property
    def visible(self):
        return [each for each in self.askings if each.assignment.is_published and not each.is_dropped]

    @property
    def graded(self):
        return [each for each in self.assignments if each.is_published and self.askings_in(each)]

    def askings_in(self, assignment):
        return [each for each in self.askings if each.assignment is assignment and not each.is_dropped]

    def answers_to(self, question):
        return [answer for each in self.askings if each.question is question for answer in each.answers.values()]

    def has_closed(self, assignment, student):
        return assignment.due_at is not None and self.now > assignment.closes_at(student)

    def may_answer(self, asking, student):
        is_on = asking.kind != "live" or asking.phase in ("answer", "review")
        return is_on and student not in asking.answers and not self.has_closed(asking.assignment, student)

    def may_vote(self, asking, student):
        answer = asking.answers.get(student)
        is_on = asking.kind == "peer" or asking.phase == "review"
        return bool(is_on and answer and not answer.has_voted and not self.stands(asking, student))

    def lacks_explanation(self, asking, student):
        answer = asking.answers.get(student)
        return bool(answer) and asking.assignment.requires_explanation and answer.credit in ("missing", "withheld")

    def may_rewrite(self, asking, student):
        is_open = self.lacks_explanation(asking, student) and not self.has_closed(asking.assignment, student)
        return is_open and not asking.answers[student].is_past_rewriting

    def stands(self, asking, student):
        """The answer can no longer change, so it is marked."""
        answer = asking.answers.get(student)
        return bool(answer) and (answer.has_finished or self.has_closed(asking.assignment, student))

    def holds_key(self, assignment, student):
        is_waiting = assignment.reveal == "due" and not self.has_closed(assignment, student)
        return is_waiting or assignment.reveal == "not-yet"

    def is_held(self, question, student):
        askings = [each for each in self.askings if each.question is question and not each.is_dropped]
        return any(self.holds_key(each.assignment, student) for each in askings)

    def points(self, asking, student):
        if not (answer := asking.answers.get(student)):
            return 0
        assignment = asking.assignment
        taking_part, first, final = assignment.parts
        earned = taking_part if answer.did_every_step else taking_part / 2
        earned *= not self.lacks_explanation(asking, student)
        if self.stands(asking, student):
            earned += first * (answer.verdict(answer.first) is not False)
            earned += final * (answer.verdict(answer.final) is not False)
        days_late = ceil((answer.at - assignment.late_after(student)) / timedelta(days=1)) if assignment.due_at else 0
        return earned / 100 * (1 - min(max(days_late, 0) * LATE_PENALTY, 100) / 100)

    def percent(self, assignment, student):
        points = [self.points(asking, student) for asking in self.askings_in(assignment)]
        return assignment.overrides.get(student, 100 * sum(points) / len(points))

    def has_begun(self, assignment, student):
        return student in assignment.overrides or any(student in each.answers for each in self.askings_in(assignment))

    def course_percent(self, student):
        counted = [
            each
            for each in self.graded
            if student in each.overrides
            or self.has_closed(each, student)
            or all(self.stands(asking, student) for asking in self.askings_in(each))
        ]
        total = sum(each.weight for each in counted)
        return sum(each.weight * self.percent(each, student) for each in counted) / total if total else None

    def may_show_grade(self, assignment, student):
        """What is allowed: True, False, or either where the student could already have seen the figure."""
        if assignment.parts[0] == 100 or student in assignment.overrides:
            return {True}
        if self.holds_key(assignment, student):
            return {False}
        held = [
            each
            for each in self.askings_in(assignment)
            if student in each.answers and self.is_held(each.question, student)
        ]
        if any(self.stands(each, student) and not each.answers[student].was_markable for each in held):
            return {False}
        return {True, False} if held else {True}

    def note_what_is_markable(self):
        for asking in self.askings:
            for student, answer in asking.answers.items():
                answer.was_markable |= self.stands(asking, student) and not self.is_held(asking.question, student)

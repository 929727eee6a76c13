"""A Hypothesis state machine over the acts.

It has one rule, whose dice choose an act by weight. With a rule for each, Hypothesis spent a third of a short run on
the first of them, and seldom got as far as a closed grade.
"""

from collections import Counter
from copy import deepcopy
from datetime import timedelta
from itertools import product
from random import Random

from django.db import connection, transaction
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.term.acts import REASONS
from tests.term.checks import Term

DICE = st.binary(min_size=4, max_size=4)
ROW, ROWS, EITHER = range(3), list(product(range(3), repeat=3)), (False, True)
OLDER_TAB = (None, "ticks", "types")
TERMS = {
    "kind": ("peer", "quiz", "live"),
    "reveal": ("finishing", "due", "not-yet"),
    "parts": ((50, 0, 50), (20, 30, 50)),
    "late_hours": (0, 48),
}
JUNK = ("", "asdf", "idk")
MOST_ASSIGNMENTS = 4
ACTS = []
# How often each act ran, and each state worth reaching was checked.
reached = Counter()


def act(targets, weight=1, **arguments):
    """Done to one of `targets(course)`. It may return the (asking, student) pairs to look at afterwards."""

    def register(body):
        ACTS.append((body, targets, weight, arguments))
        return body

    return register


def drawn(rng, arguments):
    return {name: rng.choice(values) for name, values in arguments.items()}


def seats(is_wanted):
    return lambda c: [(a, s) for a, s in product(c.visible, c.enrolled) if is_wanted(c, a, s)]


def deadlines(is_wanted):
    return lambda c: [(a, s) for a, s in product(c.assignments, c.enrolled) if a.due_at and is_wanted(c, a, s)]


def questions(course):
    return course.questions


def answered_wrong_choices(course):
    return [
        (question, row)
        for question in course.questions
        for row, choice in enumerate(question.choices)
        for asking in course.visible
        for student, answer in asking.answers.items()
        if answer.final is choice and student.is_enrolled and not choice.is_right and not answer.is_credited
    ]


unanswered = seats(lambda c, a, s: c.may_answer(a, s))


class TermMachine(RuleBasedStateMachine):
    """Each sequence starts from the same small course, and is rolled back."""

    def __init__(self, start):
        super().__init__()
        self.undo = transaction.atomic()
        self.undo.__enter__()
        self.course = deepcopy(start.course)
        self.term, self.is_sound, self.dice = Term(start.site, self.course), False, b""

    def teardown(self):
        try:
            if self.is_sound:
                self.term.check_everything()
                connection.check_constraints()
                reached["sequences"] += 1
        finally:
            transaction.set_rollback(True)
            self.undo.__exit__(None, None, None)

    @initialize(dice=DICE)
    def set_the_first_question_again(self, dice):
        rng = self._roll(dice)
        has_closed, terms = rng.random() < 0.4, drawn(rng, TERMS)
        note(f"# homework has closed: {has_closed}; {terms}")
        if has_closed:
            self.term.close(self.course.assignments[0], self.course.students[0])
            self.term.check()
        self.term.assign(self.course.questions[:1], days=2, weight=2, **terms)
        self._check([], rng)

    @rule(dice=DICE)
    def step(self, dice):
        rng, self.is_sound = self._roll(dice), False
        for body, targets, _weight, arguments in sorted(ACTS, key=lambda each: rng.expovariate(each[2])):
            if options := targets(self.course):
                target, how = rng.choice(options), drawn(rng, arguments)
                note(f"# {body.__name__}: {target} {how}")
                reached[body.__name__] += 1
                return self._check(body(self, target, **how), rng)
        raise AssertionError("Time can always pass.")

    def _roll(self, dice):
        """With all earlier dice, since Hypothesis likes to repeat a value, and that would repeat an act."""
        self.dice += dice
        return Random(self.dice)

    def _check(self, views, rng):
        answered = seats(lambda c, a, s: s in a.answers)(self.course)
        self.term.check(*(views or rng.sample(answered, min(len(answered), 1))))
        reached.update({state for seat in answered for state in self._states(*seat)} | {"steps"})
        self.is_sound = True

    def _states(self, asking, student):
        course, answer = self.course, asking.answers[student]
        is_closed, holds = course.has_closed(asking.assignment, student), course.holds_key(asking.assignment, student)
        states = {
            "an answer to a choice since removed": answer.first not in asking.question.choices,
            "a closed answer to an edited question": is_closed and len(asking.question.versions) > 1,
            "stopped at the review, and closed": is_closed and not answer.has_finished,
            "a key held by another asking": course.is_held(asking.question, student) and not holds,
            "one question answered twice": sum(
                student in a.answers and a.question is asking.question for a in course.askings
            )
            > 1,
            "a live answer revealed": asking.phase == "results",
            "no credit for explaining": course.lacks_explanation(asking, student),
            "a changed mind": answer.final is not answer.first,
            "a late answer": asking.assignment.due_at and answer.at > asking.assignment.late_after(student),
        }
        return [f"state: {name}" for name, is_so in states.items() if is_so]

    def _work(self, asking, rows):
        self.term.class_works(asking, rows)
        return [(asking, self.course.enrolled[sum(rows) % len(self.course.enrolled)])]

    @act(lambda c: c.questions * (len(c.assignments) < MOST_ASSIGNMENTS), **TERMS)
    def assign(self, question, **terms):
        self.term.assign([question], **terms)

    @act(unanswered, weight=2, row=ROW)
    def answer(self, seat, row):
        self.term.answer(*seat, row)
        return [seat]

    @act(seats(lambda c, a, s: c.may_answer(a, s) and a.kind != "quiz"), weight=4, row=ROW, junk=JUNK, votes=EITHER)
    def answer_with_junk(self, seat, row, junk, votes):
        self.term.answer(*seat, row, junk=junk)
        if votes and self.course.may_vote(*seat):
            self.term.vote(*seat, switches=False)
        return [seat]

    @act(seats(lambda c, a, s: s in a.answers and a.answers[s].credit), weight=4, is_real=EITHER)
    def rewrite_for_credit(self, seat, is_real):
        self.term.rewrite_for_credit(*seat, is_real)
        return [seat]

    @act(
        seats(lambda c, a, s: a.assignment.requires_explanation and s in a.answers and a.answers[s].credit),
        weight=3,
        grants=EITHER,
    )
    def rule_on_credit(self, seat, grants):
        self.term.rule_on_credit(seat[0], grants)
        return [seat]

    @act(lambda c: [each for each in c.assignments if each.due_at], weight=0.7)
    def turn_the_need_to_explain_on_or_off(self, assignment):
        self.term.change(assignment, requires_explanation=not assignment.requires_explanation)

    @act(unanswered, weight=3, rows=ROWS)
    def class_works(self, seat, rows):
        return self._work(seat[0], rows)

    @act(unanswered, row=ROW)
    def answer_on_a_page_opened_before_an_edit(self, seat, row):
        shown = self.term.state(*seat)
        self.term.replace_choice(seat[0].question, row, as_key=True, overtyped=True)
        self.term.answer(*seat, row, shown)
        return [seat]

    @act(seats(lambda c, a, s: s not in a.answers and not c.may_answer(a, s)), weight=0.5)
    def answer_too_late(self, seat):
        self.term.answer_too_late(*seat)
        return [seat]

    @act(seats(lambda c, a, s: c.may_answer(a, s) and a.kind != "quiz"), older_tab=OLDER_TAB)
    def draft(self, seat, older_tab):
        self.term.draft(*seat, older_tab)
        return [seat]

    @act(seats(lambda c, a, s: c.may_vote(a, s)), weight=3, switches=EITHER)
    def vote(self, seat, switches):
        self.term.vote(*seat, switches)
        return [seat]

    @act(seats(lambda c, a, s: a.kind == "peer" and c.stands(a, s) and not a.answers[s].has_finished), weight=2)
    def see_the_result(self, seat):
        self.term.see_the_result(*seat)
        return [seat]

    @act(seats(lambda c, a, s: s in a.answers))
    def look_around(self, seat):
        self.term.check_page(*seat)
        self.term.check_own_grades(seat[1])
        self.term.check_exports()
        return [seat]

    @act(lambda c: c.enrolled, weight=0.5, writes_again=EITHER, kept=ROW)
    def write_notes_across_a_revision(self, student, writes_again, kept):
        self.term.highlight_in_an_old_tab(student, writes=True)
        self.term.write_reading(REASONS[kept:])
        self.term.highlight_in_an_old_tab(student, writes=writes_again)
        self.term.check_texts(student)

    @act(questions, row=ROW)
    def fix_typo(self, question, row):
        self.term.fix_typo(question, row)

    @act(questions)
    def reorder(self, question):
        self.term.reorder(question)

    @act(questions, weight=2, row=ROW)
    def rekey(self, question, row):
        self.term.rekey(question, row)

    @act(questions, weight=2, row=ROW, as_key=EITHER, overtyped=EITHER)
    def replace_choice(self, question, row, **how):
        self.term.replace_choice(question, row, **how)

    @act(lambda c: [question for question in c.questions if c.answers_to(question)])
    def credit_all(self, question):
        self.term.credit_all(question)

    @act(questions)
    def change_meaning(self, question):
        self.term.change_meaning(question)

    @act(answered_wrong_choices)
    def overtype_key_without_saying(self, target):
        self.term.overtype_key_without_saying(*target)

    @act(deadlines(lambda c, a, s: not c.has_closed(a, s)), weight=3)
    def close(self, deadline):
        self.term.close(*deadline)

    @act(lambda c: [timedelta(hours=25), timedelta(hours=49)])
    def let_time_pass(self, duration):
        self.term.wait(duration)

    @act(deadlines(lambda c, a, s: c.has_closed(a, s)), weight=2)
    def reopen(self, deadline):
        self.term.change(deadline[0], due_at=self.course.now + timedelta(days=1, seconds=30))

    @act(deadlines(lambda c, a, s: True))
    def extend(self, deadline):
        self.term.extend(*deadline)

    @act(deadlines(lambda c, a, s: s in a.extensions), weight=3)
    def withdraw_extension(self, deadline):
        self.term.withdraw_extension(*deadline)

    @act(lambda c: c.enrolled)
    def accommodate(self, student):
        self.term.accommodate(student)

    @act(lambda c: list(product(c.graded, c.enrolled)))
    def override(self, cell):
        self.term.override(*cell)

    @act(lambda c: [each for each in c.assignments if each.due_at])
    def hold_or_release_key(self, assignment):
        self.term.change(assignment, reveal="not-yet" if assignment.reveal == "finishing" else "finishing")

    @act(lambda c: [each for each in c.assignments if each.due_at])
    def hide_or_show_assignment(self, assignment):
        self.term.change(assignment, is_published=not assignment.is_published)

    @act(lambda c: c.askings)
    def drop_or_bring_back(self, asking):
        self.term.drop_or_bring_back(asking)

    @act(lambda c: [x for a in c.askings for x in a.answers.values() if x.text and not x.is_hidden and not x.is_junk])
    def hide_explanation(self, answer):
        self.term.hide(answer)

    @act(lambda c: [each for each in c.students if not each.is_enrolled or len(c.enrolled) > 1])
    def unenrol_or_bring_back(self, student):
        self.term.unenrol_or_bring_back(student)

    @act(lambda c: c.students * (len(c.enrolled) > 2), weight=0.7)
    def erase(self, student):
        self.term.erase(student)

    @act(lambda c: [c], weight=0.5)
    def copy_course(self, course):
        self.term.copy_course()

    @act(questions, rows=ROWS)
    def ask_now(self, question, rows):
        return self._work(self.term.ask_now(question), rows)

    @act(lambda c: [each for each in c.visible if each.kind == "live" and not each.phase], weight=3, rows=ROWS)
    def open_planned(self, asking, rows):
        return self._work(self.term.open_planned(asking), rows)

    @act(lambda c: [each for each in c.visible if each.phase == "answer"], weight=8)
    def start_live_review(self, asking):
        self.term.move_on(asking, "review")
        for student in self.course.enrolled[:2]:
            if self.course.may_vote(asking, student):
                self.term.vote(asking, student, switches=True)

    @act(lambda c: [each for each in c.visible if each.phase in ("answer", "review")], weight=4)
    def reveal(self, asking):
        self.term.move_on(asking, "results")

"""What must hold after every step. Each message begins with the promise that was broken."""

import json
from datetime import timedelta
from itertools import product

from pytest import approx

from tests.term.acts import Acts, path_of

MEANING = "An answer means what the student saw"
AGREEMENT = "Gradebook, exports, API and outbox agree"
AUDITED = "A closed grade moves only through an audited act of staff"
HELD = "No held key shows"
TEXT = "No acknowledged text is gone"
WITHDRAWN = "No hidden or erased text shows"
WORDS = {True: "Yes", False: "No", None: ""}


class Term(Acts):
    def __init__(self, site, course):
        super().__init__(site, course)
        self.closed_grades, self.last_entry = {}, 0

    def check(self, *views):
        """The whole class's grades, and what the given (asking, student) pairs see."""
        self.course.note_what_is_markable()
        # Time for the worker.
        self.wait(timedelta(minutes=1))
        self.course.note_what_is_markable()
        self.check_gradebook()
        self.check_outbox()
        for asking, student in views:
            if asking in self.course.visible and student in self.course.enrolled:
                self.check_view(asking, student)

    def check_everything(self):
        course = self.course
        for asking, student in product(course.visible, course.enrolled):
            if student in asking.answers or student in asking.drafts:
                self.check_view(asking, student)
        self.check_exports()
        for student in course.students:
            self.check_texts(student)
        for student in course.enrolled:
            self.check_own_grades(student)
        assert not self.site.stores_any(course.erased_texts), WITHDRAWN

    def check_gradebook(self):
        course, lines = self.course, self.site.teach("get", "gradebook/")
        found = {
            (mark["assignment"], line["member"]): 100 * mark["points"] / mark["possible"]
            for line in lines
            for mark in line["grades"]
        }
        self._check_closed_grades(found)
        expected = {(a.id, s.id): course.percent(a, s) for a in course.graded for s in course.enrolled}
        assert found == approx(expected), f"{AGREEMENT}: the gradebook"
        totals = {line["member"]: line["percent"] for line in lines}
        assert totals == approx({s.id: course.course_percent(s) for s in course.enrolled}), f"{AGREEMENT}: totals"

    def _check_closed_grades(self, found):
        """By the site's own figures, whatever the model makes of them."""
        course = self.course
        moved = [cell for cell, was in self.closed_grades.items() if found.get(cell, was) != approx(was)]
        if moved:
            entries = self.site.teach("get", "gradebook/changes/")
            acts = [(e["assignment"], e["member"]) for e in entries if e["id"] > self.last_entry and e["actor_name"]]
            for assignment, member in moved:
                assert {(assignment, member), (assignment, None), (None, member)} & set(acts), AUDITED
        self.last_entry = self.site.last_audit_entry()
        closed = [(a.id, s.id) for a in course.graded for s in course.enrolled if course.has_closed(a, s)]
        self.closed_grades = {cell: found[cell] for cell in closed if cell in found}

    def check_outbox(self):
        course, outbox = self.course, self.site.outbox()
        for assignment in course.graded:
            for student in course.enrolled:
                if course.has_begun(assignment, student) or (assignment.id, student.id) in outbox:
                    self._check_shown(outbox.get((assignment.id, student.id)), assignment, student, "the outbox")

    def check_own_grades(self, student):
        shown = {each["id"]: each for each in self.site.call(student.name, "get", "assignments/")}
        for assignment in self.course.graded:
            own = shown[assignment.id]
            percent = None if own["is_withheld"] else 100 * own["points"] / own["possible"]
            self._check_shown(percent, assignment, student, "the student's own grade")

    def _check_shown(self, percent, assignment, student, where):
        allowed = self.course.may_show_grade(assignment, student)
        if percent is None:
            assert False in allowed, f"{AGREEMENT}: {where} withholds {assignment.title} of {student.name}"
        else:
            assert True in allowed, f"{HELD}: {where} has {assignment.title} of {student.name}"
            assert percent == approx(self.course.percent(assignment, student), abs=0.006), f"{AGREEMENT}: {where}"

    def check_exports(self):
        course = self.course
        rows = {row["Name"]: row for row in self.site.teach("get", "gradebook/export/")}
        assert set(rows) == {student.name for student in course.enrolled}, f"{AGREEMENT}: who is exported"
        titles = [each.title for each in course.graded]
        for student in course.enrolled:
            expected = {"Course grade": course.course_percent(student)} | {
                a.title: course.percent(a, student)
                if course.has_begun(a, student) or course.has_closed(a, student)
                else None
                for a in course.graded
                if titles.count(a.title) == 1
            }
            found = {name: float(cell) if (cell := rows[student.name][name]) else None for name in expected}
            assert found == approx(expected, abs=0.006), f"{AGREEMENT}: the grades file"
        columns = ("Name", "Assignment", "Activity", "First answer", "First answer right", "Final answer right")
        found = [
            (
                *(row[name] for name in columns),
                round(float(row["Points"]), 3),
                row["Final answer"] if row["Final answer right"] else "",
            )
            for row in self.site.teach("get", "answers/export/")
        ]
        expected = [self._answer_row(a, s) for a in course.visible for s in a.answers if s.is_enrolled]
        assert sorted(found) == sorted(expected), f"{MEANING}: the answers file"

    def _answer_row(self, asking, student):
        answer, stands = asking.answers[student], self.course.stands(asking, student)
        first, final = (WORDS[answer.verdict(choice) if stands else None] for choice in (answer.first, answer.final))
        return (
            *(student.name, asking.assignment.title, asking.question.title, answer.letter(answer.first), first, final),
            round(round(self.course.points(asking, student), 4), 3),
            answer.letter(answer.final) if final else "",
        )

    def check_view(self, asking, student):
        course, state, answer = self.course, self.state(asking, student), asking.answers.get(student)
        result, sent = state["result"] or {}, json.dumps(state)
        may_know = course.stands(asking, student) and not course.is_held(asking.question, student)
        if not may_know:
            tells = [result.get(name) for name in ("key", "choices", "is_revealed", "hints", "expert_explanation")]
            assert not any(tells) and result.get("is_right") is None and asking.question.secret not in sent, HELD
        assert all(text in sent for text in asking.drafts.get(student, ())), f"{TEXT}: a draft"
        hidden = [each.text for each in course.answers_to(asking.question) if each.is_hidden]
        assert not {item["text"] for item in state.get("review") or ()} & {*hidden, *course.erased_texts}, WITHDRAWN
        if not answer:
            return
        shown = [(choice["id"], choice["text"]) for choice in state["question"]["choices"]]
        assert shown == [(choice.id, text) for choice, text in answer.seen.items()], f"{MEANING}: the choices"
        assert state.get("answer", state)["choice"] == answer.first.id, f"{MEANING}: the first answer"
        assert not answer.text or state["answer"]["text"] == answer.text, f"{TEXT}: an explanation"
        if may_know and (answer.has_finished or result):
            assert result.get("expert_explanation") == asking.question.secret, f"{AGREEMENT}: the key is still held"
            assert result["is_right"] == answer.verdict(answer.final), f"{MEANING}: the verdict"
            key = (
                result["key"] if "key" in result else [row["choice"] for row in result["choices"] if row["is_correct"]]
            )
            expected = {choice.id for choice in answer.seen if choice.is_right}
            assert answer.is_credited or set(key) == expected, f"{MEANING}: the key"

    def check_page(self, asking, student):
        page = self.site.page(student.name, path_of(asking))
        if self.course.is_held(asking.question, student) or not self.course.stands(asking, student):
            assert asking.question.secret not in page, f"{HELD}: the page"

    def check_texts(self, student):
        held = json.dumps(self.site.call(student.name, "get", "my-data/"))
        assert all(note in held for note in student.notes), f"{TEXT}: a note"
        for asking in self.course.askings:
            answer = asking.answers.get(student)
            for text in (answer.text, answer.rewrite) if answer else asking.drafts.get(student, ()):
                assert text in held, f"{TEXT}: {text}"

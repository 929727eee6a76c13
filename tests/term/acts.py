"""What people do in a term. Each act sends real requests, and makes the same change in the model."""

from datetime import timedelta
from uuid import UUID

from tests.term.model import LATE_PENALTY, Answer, Asking, Assignment, Choice, Question
from tests.term.site import Clock

REASONS = [
    "The two forces belong to one interaction, so they have the same size",
    "A heavier body needs more force to reach the same acceleration",
    "Energy is conserved, because no friction acts along the track",
]


class Acts:
    def __init__(self, site, course):
        self.site, self.course = site, course
        self.wait(timedelta())

    def wait(self, duration):
        Clock.moment = self.course.now = self.course.now + duration

    # Students

    def state(self, asking, student):
        return self.site.call(student.name, "get", path_of(asking))

    def draft(self, asking, student, older_tab=None):
        """Then another tab may save what it has: "ticks" a choice over the text it saw, or "types" a rival one."""
        before, text = self.state(asking, student), self.course.fresh("Half a thought, number")
        sent = {"choice": None, "is_shared": True, "basis": before["basis"]}
        self.site.call(student.name, "put", path_of(asking) + "draft/", text=text, **sent)
        asking.drafts[student] = [text]
        if older_tab == "ticks":
            sent |= {"choice": before["question"]["choices"][0]["id"], "text": (before["draft"] or {}).get("text", "")}
            self.site.call(student.name, "put", path_of(asking) + "draft/", **sent)
        elif older_tab == "types":
            rival = self.course.fresh("A rival thought, number")
            self.site.call(student.name, "put", path_of(asking) + "draft/", refused=True, text=rival, **sent)
            asking.drafts[student].append(rival)

    def answer(self, asking, student, row, shown=None, junk=None):
        """`shown` is a page that was opened earlier, which the site may refuse as out of date."""
        question, is_quiz = asking.question, asking.kind == "quiz"
        number = (shown or self.state(asking, student))["question"]["version"]
        seen = question.versions[number]
        choice, text = list(seen)[row % len(seen)], self.course.fresh(f"{REASONS[row % 3]}, as in example")
        text = text if junk is None else junk
        sent = {"version": number, "choice": choice.id} | ({} if is_quiz else {"text": text, "is_shared": True})
        response = self.site.request(student.name, "post", path_of(asking) + "answer/" * (not is_quiz), **sent)
        if shown and response.status_code == 409:
            if not is_quiz:
                self._keep_as_draft(asking, student, text)
            return
        assert response.status_code == 200, f"An answer gave {response.status_code} {response.content}"
        answer = Answer(seen, question.meaning, choice, choice, "" if is_quiz else text, self.course.now)
        answer.has_finished, answer.did_every_step = is_quiz, asking.kind != "peer"
        if junk is not None and asking.kind == "peer" and asking.assignment.requires_explanation:
            answer.credit = "missing"
        answer.is_junk = junk is not None
        asking.answers[student] = answer
        asking.drafts.pop(student, None)

    def answer_too_late(self, asking, student):
        number, seen = max(asking.question.versions.items())
        sent = {"version": number, "choice": next(iter(seen)).id, "text": "Too late", "is_shared": True}
        self.site.call(
            student.name, "post", path_of(asking) + "answer/" * (asking.kind != "quiz"), refused=True, **sent
        )
        if student in asking.drafts:
            self._keep_as_draft(asking, student, sent["text"])

    def _keep_as_draft(self, asking, student, text):
        """A refused answer was typed over the draft, so it takes that one's place."""
        asking.drafts[student] = [text, *asking.drafts.get(student, [])[1:]]

    def vote(self, asking, student, switches):
        answer, review = asking.answers[student], self.state(asking, student)["review"]
        others = [item for item in review if item["choice"] != answer.first.id]
        item = others[0] if switches and others else {"position": None, "choice": answer.first.id}
        if review:
            # Those who wrote junk leave the box alone.
            text = self.course.fresh("On reflection, number") if asking.kind == "peer" and not answer.is_junk else ""
            answer.rewrite = text or answer.rewrite
            sent = {"position": item["position"], "rewritten_text": text}
            self.site.call(student.name, "post", path_of(asking) + "vote/", **sent)
        elif asking.kind == "peer":
            self.site.call(student.name, "post", path_of(asking) + "finish/")
        else:
            return
        offered = {choice.id: choice for choice in answer.seen}
        assert item["choice"] in offered, "The review offered a choice that the student never saw."
        answer.final, answer.has_voted = offered[item["choice"]], True
        answer.has_finished, answer.did_every_step = asking.kind == "peer", True

    def rewrite_for_credit(self, asking, student, is_real):
        answer, is_allowed = asking.answers[student], self.course.may_rewrite(asking, student)
        self.course.names_used += 1
        text = (
            self.course.fresh("Momentum settles it, in case") if is_real else "no idea" + "!" * self.course.names_used
        )
        self.site.call(student.name, "post", path_of(asking) + "rewrite/", refused=not is_allowed, rewritten_text=text)
        if is_allowed:
            answer.rewrite, answer.credit = text, "rewritten" if is_real else answer.credit
            answer.is_past_rewriting = is_real

    def rule_on_credit(self, asking, grants):
        listed = [row["attempt"] for row in self.site.teach("get", "credit/") if row["activity"] == asking.id]
        answers = [each for student, each in asking.answers.items() if each.credit and student.is_enrolled]
        assert len(listed) == len(answers), "The teacher's list does not hold every non-attempt."
        self.site.teach("post", "credit/", attempts=listed, grants=grants)
        for answer in answers:
            answer.credit = "granted" if grants else "withheld"

    def class_works(self, asking, rows):
        """The first student finishes, the second changes their mind, and the third stops at the review."""
        for place, student in enumerate(self.course.enrolled):
            if self.course.may_answer(asking, student):
                self.answer(asking, student, rows[place])
                if place < 2 and self.course.may_vote(asking, student):
                    self.vote(asking, student, switches=place == 1)

    def see_the_result(self, asking, student):
        self.site.call(student.name, "post", path_of(asking) + "finish/")
        asking.answers[student].has_finished = True

    def highlight_in_an_old_tab(self, student, *, writes):
        """The tab shows the first version of the reading, and no note."""
        note = self.course.fresh("A note, number") if writes else ""
        sent = {"version": 1, "start": 0, "end": 15, "colour": "yellow", "note": note, "seen_note": ""}
        self.site.call(student.name, "put", f"readings/{self.course.reading_id}/highlights/{UUID(int=1)}/", **sent)
        student.notes.append(note)

    # Readings and questions

    def write_reading(self, sentences):
        method, path = ("put", f"readings/{pk}/") if (pk := self.course.reading_id) else ("post", "readings/")
        text = ". ".join([*sentences, self.course.fresh("This is edition")])
        self.course.reading_id = self.site.teach(method, path, title="Forces", text=text, is_open=True)["id"]

    def write_question(self):
        choices = [Choice(self.course.fresh("Unit"), is_right=n == 0) for n in range(3)]
        question = Question(0, self.course.fresh("Question"), choices)
        fields = {"title": question.title, "stem": "Which one fits?", "explanation": question.secret}
        self._note(question, self.site.teach("post", "questions/", choices=rows_of(choices), **fields))
        self.course.questions.append(question)
        return question

    def fix_typo(self, question, row):
        choice = question.choices[row]
        choice.text = self.course.fresh("Unit")
        self._save(question, {row: {"change": "typo"}})

    def reorder(self, question):
        question.choices.append(question.choices.pop(0))
        self._save(question)

    def rekey(self, question, row):
        for place, choice in enumerate(question.choices):
            choice.is_right = place == row
        self._save(question, earlier_answers="corrected_key")

    def replace_choice(self, question, row, *, as_key, overtyped):
        """By typing over it, or by removing it and adding another. Nobody has chosen the new one."""
        old = question.choices[row]
        new = question.choices[row] = Choice(self.course.fresh("Unit"), as_key or old.is_right)
        for choice in [old, *question.choices]:
            choice.is_right = choice is new if new.is_right else choice.is_right
        self._save(
            question, {row: {"id": old.id, "change": "different"}} if overtyped else {}, earlier_answers="corrected_key"
        )

    def credit_all(self, question):
        self._save(question, earlier_answers="credit_for_all")
        for answer in self.course.answers_to(question):
            answer.is_credited |= answer.meaning == question.meaning

    def change_meaning(self, question):
        question.choices = [Choice(each.text, n == 1) for n, each in enumerate(question.choices)]
        question.meaning += 1
        self._save(question, stem=self.course.fresh("Which one fits case"), start_afresh=True)

    def overtype_key_without_saying(self, question, row):
        """On an answered wrong choice this could be a typo and a new key, or another choice. The site must ask."""
        rows = [each | {"correct": place == row} for place, each in enumerate(rows_of(question.choices))]
        rows[row]["text"] = self.course.fresh("Something else")
        self.site.teach("patch", f"questions/{question.id}/", refused=True, choices=rows)

    def _save(self, question, said=None, **fields):
        rows = [each | (said or {}).get(place, {}) for place, each in enumerate(rows_of(question.choices))]
        self._note(question, self.site.teach("patch", f"questions/{question.id}/", choices=rows, **fields))

    def _note(self, question, saved):
        question.id = saved["id"]
        for choice, row in zip(question.choices, saved["choices"], strict=True):
            choice.id = row["id"]
        wording = {choice: choice.text for choice in question.choices}
        known = question.versions.setdefault(saved["version"], wording)
        assert list(known.items()) == list(wording.items()), "A version's wording changed."

    # Assignments

    def assign(self, questions, kind, *, days=1, **terms):
        assignment = Assignment(0, self.course.fresh("Week"), self.course.now + timedelta(days, 30), **terms)
        settings = {name: getattr(assignment, name) for name in ("title", "due_at", "reveal", "late_hours", "weight")}
        settings |= zip(
            ("completion_weight", "first_answer_weight", "final_answer_weight"), assignment.parts, strict=True
        )
        made = self.site.teach("post", "assignments/", late_penalty=LATE_PENALTY, allows_rewriting=True, **settings)
        assignment.id = made["id"]
        self._add(assignment)
        path = f"assignments/{assignment.id}/activities/"
        self.site.teach("post", path, questions=[question.id for question in questions], kind=kind)
        pairs = zip(self.site.teach("get", path), questions, strict=True)
        askings = [Asking(activity["id"], assignment, question, kind) for activity, question in pairs]
        self.course.askings += askings
        return askings

    def change(self, assignment, **settings):
        self.site.teach("patch", f"assignments/{assignment.id}/", **settings)
        vars(assignment).update(settings)

    def close(self, assignment, student):
        self.wait(assignment.closes_at(student) + timedelta(minutes=1, seconds=30) - self.course.now)

    def extend(self, assignment, student):
        due_at = max(self.course.now + timedelta(seconds=30), assignment.due_at) + timedelta(days=1)
        self.site.teach("put", f"assignments/{assignment.id}/extensions/{student.id}/", due_at=due_at)
        assignment.extensions[student] = due_at

    def withdraw_extension(self, assignment, student):
        self.site.teach("delete", f"assignments/{assignment.id}/extensions/{student.id}/")
        del assignment.extensions[student]

    def override(self, assignment, student):
        path = f"assignments/{assignment.id}/overrides/{student.id}/"
        if assignment.overrides.pop(student, None):
            self.site.teach("delete", path)
        else:
            self.site.teach("put", path, percent=42, reason="An appeal")
            assignment.overrides[student] = 42

    def drop_or_bring_back(self, asking):
        path = f"assignments/{asking.assignment.id}/activities/"
        if asking.is_dropped:
            self.site.teach("post", path, questions=[asking.question.id], kind=asking.kind)
        else:
            self.site.teach("delete", f"{path}{asking.id}/")
        asking.is_dropped = not asking.is_dropped

    def _add(self, assignment):
        self.site.add_column(assignment.id)
        self.course.assignments.append(assignment)

    # In class

    def ask_now(self, question):
        self.site.page("teacher", f"live/ask/{question.id}/", "post")
        return self._find_live(question)

    def open_planned(self, asking):
        self.site.teach("put", f"live/{asking.id}/phase/", phase="answer")
        return self._find_live(asking.question)

    def move_on(self, asking, phase):
        self.site.teach("put", f"live/{asking.id}/phase/", phase=phase)
        self._set_phase(asking, phase)

    def _find_live(self, question):
        """Which assignment it lands in is the site's choice, so long as the class can answer."""
        course, live = self.course, self.site.teach("get", "live/")
        assert live["phase"] in ("answer", "review"), "The question did not go live."
        asking = next((each for each in course.askings if each.id == live["activity"]), None)
        if asking is None:
            listed = self.site.teach("get", "assignments/")
            (home,) = [each for each in listed if live["activity"] in [a["id"] for a in each["activities"]]]
            if home["id"] not in [each.id for each in course.assignments]:
                self._add(Assignment(home["id"], home["title"], parts=(100, 0, 0)))
            (assignment,) = [each for each in course.assignments if each.id == home["id"]]
            course.askings.append(asking := Asking(live["activity"], assignment, question, "live"))
        assert asking.question is question, "Another question went live."
        is_over = [course.has_closed(asking.assignment, student) for student in course.enrolled]
        assert not any(is_over), "A question went live in an assignment that has closed."
        if not asking.phase:
            for earlier in course.askings:
                if earlier.phase:
                    self._set_phase(earlier, "results")
        asking.phase, asking.is_dropped = asking.phase or "answer", False
        return asking

    def _set_phase(self, asking, phase):
        asking.phase = phase
        for answer in asking.answers.values():
            answer.has_finished |= phase == "results"

    # People

    def hide(self, answer):
        self.site.teach("put", f"explanations/{self.site.explanation_id(answer.text)}/decision/", decision="hidden")
        answer.is_hidden = True

    def unenrol_or_bring_back(self, student):
        student.is_enrolled = not student.is_enrolled
        self.site.teach("patch", f"members/{student.id}/", is_active=student.is_enrolled)

    def accommodate(self, student):
        student.extra_hours = 0 if student.extra_hours else 30
        self.site.teach("patch", f"members/{student.id}/", extra_hours=student.extra_hours)

    def erase(self, student):
        self.site.call("admin", "delete", f"/api/site/students/{student.id}/")
        self.course.students.remove(student)
        for asking in self.course.askings:
            if (answer := asking.answers.pop(student, None)) and answer.text and not answer.is_junk:
                self.course.erased_texts.append(answer.text)

    def copy_course(self):
        """Next term starts with today's questions and nobody's work, and an edit there stays there."""
        copy = f"/api/courses/{self.site.teach('post', 'next-term/', title=self.course.fresh('Term'))['id']}/"
        copied = self.site.teach("get", copy + "questions/")
        assert {q["title"]: [(c["text"], c["correct"]) for c in q["choices"]] for q in copied} == {
            q.title: [(c.text, c.is_right) for c in q.choices] for q in self.course.questions
        }, "The copy has other questions."
        assert self.site.teach("get", copy + "gradebook/") == []
        flipped = [choice | {"correct": not choice["correct"]} for choice in copied[0]["choices"]]
        self.site.teach("patch", f"{copy}questions/{copied[0]['id']}/", choices=flipped)


def path_of(asking):
    return f"{'quiz' if asking.kind == 'quiz' else 'peer'}/{asking.id}/"


def rows_of(choices):
    return [
        {"text": each.text, "correct": each.is_right, "samples": [f"{REASONS[len(each.text) % 3]}: {each.text}."]}
        | ({"id": each.id} if each.id else {})
        for each in choices
    ]

"""Two weeks of a simulated course, with the edits that teachers make. It runs on a release's code: see make.py."""

import io
from datetime import UTC, datetime, timedelta
from unittest import mock
from uuid import UUID

from django.contrib.auth.models import User
from peerlight.courses.images import store_image
from PIL import Image
from report import Caller

from peerlight.courses.models import Course, Member
from peerlight.courses.people import start_course
from peerlight.jobs.running import run_waiting_jobs
from peerlight.jobs.store import store_model
from peerlight.lti.models import Column, LmsCourse, LmsMember, Platform, Score
from tmpi_curation.models import Explanation

START = datetime(2025, 9, 8, 13, tzinfo=UTC)
NEVER = datetime(2150, 1, 1, tzinfo=UTC)
REASONS = [
    "Work is force times distance, so its unit must be a newton times a metre.",
    'Déjà vu 🌊: a "rate" has to be divided by time,\nand $P = \\frac{E}{t}$ shows that.',
    "=SUM of the energy that is moved each second gives the size we need, 100% of it.",
    "The battery in my torch is labelled that way, because it stores that quantity.",
    "Pushing harder for the same distance moves more energy into the cart.",
    "Comparing the base units on both sides of the equation leaves only this one.",
]
ICE, TIDES = "Ice floats because it is less dense than liquid water.", "The gravity of the Moon raises the tides."
OWLS = "Owls hunt at night."


class Clock(datetime):
    moment = START

    @classmethod
    def now(cls, tz=None):
        cls.moment += timedelta(milliseconds=1)
        return cls.moment


def day(number):
    return START + timedelta(days=number)


class Story:
    def __init__(self):
        owner = User.objects.create(username="teacher@example.org", first_name="Simulated teacher")
        self.course = start_course(Course(title="Physics", time_zone="America/Toronto"), owner).course
        self.teacher, self.members, self.students = Caller(owner, self.course.pk), [], []
        # Paused for good, so that the outbox fills and nothing is sent.
        platform = Platform.objects.create(name="LMS", issuer="https://lms.invalid", client_id="1", paused_until=NEVER)
        self.lms = LmsCourse.objects.create(course=self.course, platform=platform, context_id="1")
        for n in range(6):
            user = User.objects.create(username=f"s{n}@example.org")
            member = Member.objects.create(course=self.course, user=user, name=f"S{n}", student_number=f"00{n}")
            LmsMember.objects.create(member=member, lms_course=self.lms, subject=f"s{n}")
            self.members.append(member.pk)
            self.students.append(Caller(user, self.course.pk))
            self.students[n]("put", "consent/", allows_reuse=n < 4, allows_research=n % 2 == 0)
        Image.new("RGB", (40, 20), "teal").save(picture := io.BytesIO(), "PNG")
        self.image = store_image(self.course.pk, picture.getvalue())

    def question(self, title, *choices, stem="Which unit fits best?"):
        return self.teacher(
            "post",
            "questions/",
            title=title,
            stem=f"{title}. {stem}",
            explanation=f"The teacher's reasoning on {title}.",
            tags=["units"],
            choices=[
                {"text": text.lstrip("*"), "correct": text[0] == "*", "samples": [f"A sample: {REASONS[-1 - n]}"]}
                for n, text in enumerate(choices)
            ],
        )

    def edit(self, question, *choices, **fields):
        """Each choice is its text, starred if right, and the row that it is typed over."""
        typed = [
            {"text": text.lstrip("*"), "correct": text[0] == "*"}
            | ({} if row is None else {name: question["choices"][row][name] for name in ("id", "samples")})
            for text, row in choices
        ]
        self.teacher("patch", f"questions/{question['id']}/", choices=typed, **fields)

    def assign(self, title, questions, kind="peer", **settings):
        pk = self.teacher("post", "assignments/", title=title, **settings)["id"]
        Column.objects.create(lms_course=self.lms, assignment_id=pk, url=f"https://lms.invalid/columns/{pk}")
        self.teacher("post", f"assignments/{pk}/activities/", questions=[each["id"] for each in questions], kind=kind)
        return pk, [each["id"] for each in self.teacher("get", f"assignments/{pk}/activities/")]

    def answer(self, n, activity, row, vote="own", **fields):
        student, path = self.students[n], f"peer/{activity}/"
        asked = student("get", path)["question"]
        choice = asked["choices"][row]["id"]
        sent = {"version": asked["version"], "choice": choice, "text": REASONS[n], "is_shared": n != 3, "confidence": 2}
        review = student("post", path + "answer/", **sent)["review"]
        if vote:
            others = [item["position"] for item in review if item["choice"] != choice]
            student("post", path + "vote/", position=others[0] if vote == "other" else None, **fields)
        run_waiting_jobs(["refit_question"])
        return review

    def homework(self):
        plain = self.question("Typo", "*Joul", "Newton", "Volt", stem=f"What is shown? ![A bar]({self.image})")
        rekeyed, changed = self.question("Rekeyed", "*Joule", "Watt"), self.question("New meaning", "*Ohm", "Volt")
        dropped = self.question("Dropped", "*Metre", "Second")
        pk, activities = self.assign(
            "Week 1",
            [plain, rekeyed, changed, dropped],
            due_at=day(2),
            late_hours=24,
            late_penalty=10,
            asks_confidence=True,
            allows_rewriting=True,
        )
        for n in (0, 1, 2, 5):
            for activity in activities:
                self.answer(
                    n, activity, n % 2, "other" if n == 1 else "own", rewritten_text="On reflection…" * (n == 2)
                )
        self.edit(plain, ("Volt", 2), ("*Joule", 0), ("Newton", 1))
        self.edit(rekeyed, ("Joule", 0), ("*Watt", 1))
        self.edit(changed, ("Ohm", 0), ("*Volt", 1), stem="Which is the unit of potential?", start_afresh=True)
        self.teacher("delete", f"assignments/{pk}/activities/{activities[3]}/")
        self.teacher("put", f"assignments/{pk}/extensions/{self.members[4]}/", due_at=day(5))
        self.teacher("put", f"assignments/{pk}/overrides/{self.members[2]}/", percent=88.5, reason="An appeal")
        Clock.moment = day(2.5)
        for activity in activities[:3]:
            self.answer(3, activity, 1)
        Clock.moment = day(4)
        self.answer(4, activities[0], 1)
        self.students[4]("post", f"peer/{activities[0]}/flag/", position=1, reason="off-task")
        first, second = Explanation.objects.filter(question=plain["id"], attempt__isnull=False).order_by("pk")[:2]
        self.teacher("put", f"explanations/{first.pk}/decision/", decision="pinned")
        self.teacher("put", f"explanations/{second.pk}/decision/", decision="hidden")
        self.teacher("post", f"explanations/{first.pk}/comments/", text="Well put, and très clair.")

    def stopping_at_the_review(self):
        pk, (activity,) = self.assign("Stopped", [self.question("Left", "*Pascal", "Tesla")], due_at=day(6))
        for n, row in ((0, 0), (1, 1), (2, 0)):
            self.answer(n, activity, row, vote=None)
        self.teacher("put", f"assignments/{pk}/overrides/{self.members[3]}/", is_excused=True, reason="Ill")
        Clock.moment = day(7)
        self.students[2]("post", f"peer/{activity}/finish/")

    def edits_that_were_guessed_at(self):
        overtyped = self.question("Overtyped", "*Joule", "Newton", "Volt")
        added, removed = self.question("Key added", "*Joule", "Newton"), self.question("Key removed", "*Joule", "Watt")
        _pk, activities = self.assign("Edited", [overtyped, added, removed], due_at=day(8))
        for n in range(3):
            for activity, row in zip(activities, (n, n % 2, n % 2), strict=True):
                self.answer(n, activity, row)
        self.edit(overtyped, ("Joule", 0), ("Newton", 1), ("*Watt", 2))
        self.edit(added, ("Joule", 0), ("Newton", 1), ("*Watt", None))
        self.edit(removed, ("*Watt", 1), ("Volt", None))

    def live(self):
        _pk, (activity,) = self.assign("Lecture", [self.question("Asked live", "Kelvin", "*Mole")], "live")
        self.teacher("put", f"live/{activity}/phase/", phase="answer")
        for n in range(3):
            self.answer(n, activity, n % 2, vote=None)
        self.teacher("put", f"live/{activity}/phase/", phase="review")
        for n in range(2):
            review = self.students[n]("get", f"peer/{activity}/")["review"]
            self.students[n]("post", f"peer/{activity}/vote/", position=review[0]["position"])
        self.teacher("put", f"live/{activity}/phase/", phase="results")

    def reading(self):
        text = f"{ICE} Copper conducts well 🌊.\n\n![A bar]({self.image})\n\n{OWLS} {TIDES} Bread rises when warm."
        reading = self.teacher("post", "readings/", title="Nature", text=text, is_open=True)
        path, quiz = f"readings/{reading['id']}/", self.question("Ice", "Colder", "*Less dense")
        self.teacher("put", f"questions/{quiz['id']}/reading/", reading=reading["id"])
        for n, student in enumerate(self.students[:3]):
            for place, words in enumerate([ICE, OWLS, TIDES, "Bread"][n:]):
                start, key = reading["content"].index(words), UUID(int=10 * n + place)
                note = f"Note {n} on «{words}»" * (place < 2)
                student("put", f"{path}highlights/{key}/", version=1, start=start, end=start + len(words), note=note)
        self.students[0]("delete", f"{path}highlights/{UUID(int=3)}/")
        self.teacher("put", path, title="Nature", text="A new opening. " + text.replace(OWLS, ""), is_open=True)
        _pk, (activity,) = self.assign("Quiz", [quiz], "quiz", due_at=day(9), reveal="due", weight=2)
        for n, student in enumerate(self.students[:3]):
            student("post", f"quiz/{activity}/", version=1, choice=quiz["choices"][n % 2]["id"])

    def work_in_progress(self):
        _pk, (activity,) = self.assign("Open", [self.question("Held", "*Hertz", "Lux")], due_at=NEVER, reveal="not-yet")
        self.answer(0, activity, 0)
        self.answer(1, activity, 1, vote=None)
        self.students[2]("put", f"peer/{activity}/draft/", choice=None, text="Half a thought, naïve", is_shared=False)

    def next_term(self):
        self.teacher("patch", f"members/{self.members[5]}/", is_active=False)
        self.teacher("patch", f"members/{self.members[1]}/", extra_hours=12)
        Clock.moment = day(12)
        run_waiting_jobs(["refit_question", "lti_grades"])
        Score.objects.filter(state="waiting").update(state="sent")
        store_model("example", self.course.pk, bytes(range(256)), figures={"loss": 0.25}, promote=True)
        self.teacher("post", "next-term/", title="Physics, next term", starts_on="2026-01-12")


def tell():
    with mock.patch("django.utils.timezone.datetime", Clock):
        story = Story()
        story.homework()
        story.stopping_at_the_review()
        story.edits_that_were_guessed_at()
        story.live()
        story.reading()
        story.work_in_progress()
        story.next_term()

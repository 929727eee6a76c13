from tests.access.rows import STAFF, Row


def rows(room):
    assignment, question, student = (room.assignment.pk,), (room.question.pk,), (room.enrol().member.pk,)
    pages = {
        "briefing": assignment,
        "question_quality": (),
        "course_progress": (),
        "student_reports": (),
        "student_history": student,
    }
    table = pages | {f"api_{name}": args for name, args in pages.items()}
    table |= {"api_reasoning": question, "api_briefing_subscription": ()}
    return {f"peerlight:{name}": Row(STAFF, args) for name, args in table.items()}

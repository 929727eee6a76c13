import io

from PIL import Image

from peerlight.courses.questions.images import store_image
from peerlight.courses.reminders.sending import stop_url
from tests.access.rows import ADMIN, ANYONE, MEMBERS, SIGNED_IN, STAFF, TEACHERS, Row


def rows(room):
    png = io.BytesIO()
    Image.new("RGB", (1, 1)).save(png, "PNG")
    question, assignment = (room.question.pk,), (room.assignment.pk,)
    student = room.enrol().member
    attempt = student.attempts.create(activity=room.activity, question=room.question)
    table = {
        "set_language": Row(ANYONE, statuses=(302,)),
        "home": Row(SIGNED_IN),
        "join": Row(ANYONE, (room.course.invitations.get().token,), statuses=(200, 302)),
        "all_courses": Row(ADMIN),
        "jobs": Row(ADMIN),
        "new_course": Row(TEACHERS | {"other teacher"}),
        "course": Row(MEMBERS),
        "course_settings": Row(TEACHERS),
        "people": Row(STAFF),
        "invite": Row(TEACHERS, (), "post", (302,)),
        "change_member": Row(TEACHERS, (room.enrol().member.pk,), "post", (302,), {"action": "restore"}),
        "questions": Row(STAFF),
        "new_question": Row(TEACHERS),
        "question": Row(STAFF, question),
        "edit_question": Row(TEACHERS, question),
        "archive_question": Row(TEACHERS, question, "post", (302,), {"restore": ""}),
        "new_assignment": Row(TEACHERS),
        "assignment": Row(MEMBERS, assignment),
        "continue_assignment": Row(MEMBERS, assignment, statuses=(302,)),
        "edit_assignment": Row(TEACHERS, assignment),
        "add_questions": Row(TEACHERS, assignment),
        "assign_questions": Row(TEACHERS),
        "restore_assignment": Row(TEACHERS, assignment, "post", (302,)),
        "write_question": Row(TEACHERS, assignment),
        "progress": Row(STAFF, assignment),
        "arrange_activity": Row(TEACHERS, (room.activity.pk,), "post", (302,)),
        "image": Row(MEMBERS, (store_image(room.course.pk, png.getvalue()),)),
        "preview_text": Row(MEMBERS, (), "post"),
        "due": Row(SIGNED_IN),
        "tokens": Row(SIGNED_IN),
        "stop_reminders": Row(ANYONE, (stop_url(student).split("/")[-2],)),
        "member": Row(STAFF, (student.pk,)),
        "sections": Row(TEACHERS),
        "roster": Row(TEACHERS),
        "confirm_roster": Row(TEACHERS, (), "post", (302,)),
        "personal_links": Row(TEACHERS),
        "matches": Row(TEACHERS),
        "gradebook": Row(STAFF),
        "audit_trail": Row(STAFF),
        "export_gradebook": Row(STAFF),
        "export_answers": Row(STAFF),
        "student_grade": Row(STAFF, (*assignment, student.pk)),
        "attempt": Row(STAFF, (attempt.pk,)),
        "api_course": Row(MEMBERS),
        "api_members": Row(STAFF),
        "api_member": Row(STAFF, (student.pk,)),
        "api_sections": Row(STAFF),
        "api_section": Row(STAFF, (room.course.sections.create(name="Access").pk,)),
        "api_roster": Row(TEACHERS),
        "api_assignment": Row(MEMBERS, assignment),
        "api_activities": Row(MEMBERS, assignment),
        "api_activity": Row(TEACHERS, (*assignment, room.activity.pk), "patch", (204,), {"steps": 0}),
        "api_extensions": Row(STAFF, assignment),
        "api_extension": Row(STAFF, (*assignment, student.pk), "delete", (204,)),
        "api_overrides": Row(STAFF, assignment),
        "api_override": Row(TEACHERS, (*assignment, student.pk), "delete", (204,)),
        "api_gradebook": Row(STAFF),
        "api_audit_trail": Row(STAFF),
        "api_export_gradebook": Row(STAFF),
        "api_export_answers": Row(STAFF),
        "api_courses": Row(SIGNED_IN),
        "api_assignments": Row(MEMBERS),
        "api_grades": Row(STAFF, assignment),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}

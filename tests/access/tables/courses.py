import io

from PIL import Image

from peerlight.courses.images import store_image
from tests.access.rows import ADMIN, ANYONE, MEMBERS, SIGNED_IN, STAFF, TEACHERS, Row


def rows(room):
    png = io.BytesIO()
    Image.new("RGB", (1, 1)).save(png, "PNG")
    question, assignment = (room.question.pk,), (room.assignment.pk,)
    table = {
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
        "write_question": Row(TEACHERS, assignment),
        "progress": Row(STAFF, assignment),
        "arrange_activity": Row(TEACHERS, (room.activity.pk,), "post", (302,)),
        "image": Row(MEMBERS, (store_image(room.course.pk, png.getvalue()),)),
        "preview_text": Row(MEMBERS, (), "post"),
        "api_courses": Row(SIGNED_IN),
        "api_assignments": Row(MEMBERS),
        "api_grades": Row(STAFF, assignment),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}

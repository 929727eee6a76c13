from tests.access.rows import ANYONE, SIGNED_IN, TEACHERS, Row


def rows(room):
    return {
        "healthz": Row(ANYONE),
        "login": Row(ANYONE),
        "logout": Row(ANYONE, statuses=(405,)),
        "sign_up": Row(ANYONE, (room.course.invitations.get().token,), statuses=(200, 302)),
        "change_password": Row(SIGNED_IN),
        "change_email": Row(SIGNED_IN),
        "confirm_email": Row(SIGNED_IN, ("expired",), statuses=(302,)),
        "reset_password": Row(ANYONE),
        "new_password": Row(ANYONE, ("MQ", "expired")),
        "new_password_by_teacher": Row(ANYONE, (room.teacher.member.user_id, "MQ", "expired")),
        "password_link": Row(TEACHERS, (room.enrol().member.pk,), "post"),
        "api_schema": Row(ANYONE, method="options"),
        "api_docs": Row(ANYONE),
    }

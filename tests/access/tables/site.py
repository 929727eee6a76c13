from tests.access.rows import ANYONE, SIGNED_IN, Row


def rows(room):
    return {
        "healthz": Row(ANYONE),
        "login": Row(ANYONE),
        "logout": Row(ANYONE, statuses=(405,)),
        "sign_up": Row(ANYONE, (room.course.invitations.get().token,), statuses=(200, 302)),
        "change_password": Row(SIGNED_IN),
        "api_schema": Row(ANYONE, method="options"),
        "api_docs": Row(ANYONE),
    }

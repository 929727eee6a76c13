from tests.access.rows import ADMIN, SIGNED_IN, STUDENTS, TEACHERS, Row

AUTHORS = STUDENTS | {"dropped student"}


def rows(room):
    table = {
        "my_data": Row(AUTHORS),
        "download_my_data": Row(AUTHORS),
        "research_export": Row(TEACHERS),
        "rollover": Row(TEACHERS),
        "find_student": Row(ADMIN),
        "erase_student": Row(ADMIN, (room.enrol().member.pk,)),
        "api_consent": Row(AUTHORS),
        "api_my_data": Row(AUTHORS),
        "withdraw_consents": Row(TEACHERS, (room.enrol().member.pk,), "post", (302,)),
        "api_withdraw_consents": Row(TEACHERS, (room.enrol().member.pk,), "delete", (204,)),
        "api_places_with_data": Row(SIGNED_IN),
        "api_research": Row(TEACHERS),
        "api_rollover": Row(TEACHERS, (), "post", (400,)),
        "api_erase_student": Row(ADMIN, (room.enrol().member.pk,), "delete", (204,)),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}

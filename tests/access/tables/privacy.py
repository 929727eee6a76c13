from tests.access.rows import ADMIN, STUDENTS, TEACHERS, Row


def rows(room):
    table = {
        "my_data": Row(STUDENTS),
        "download_my_data": Row(STUDENTS),
        "research_export": Row(TEACHERS),
        "rollover": Row(TEACHERS),
        "find_student": Row(ADMIN),
        "erase_student": Row(ADMIN, (room.enrol().member.pk,)),
        "api_consent": Row(STUDENTS),
        "api_my_data": Row(STUDENTS),
        "api_research": Row(TEACHERS),
        "api_rollover": Row(TEACHERS, (), "post", (400,)),
        "api_erase_student": Row(ADMIN, (room.enrol().member.pk,), "delete", (204,)),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}

from tests.access.rows import TEACHERS, Row


def rows(room):
    one, other = room.enrol().member.pk, room.enrol().member.pk
    return {
        "peerlight:merge_member": Row(TEACHERS, (one,)),
        "peerlight:api_merge_member": Row(TEACHERS, (one,), "post", data={"other": other}),
    }

from tests.access.rows import ADMIN, STAFF, TEACHERS, Row


def rows(room):
    return {
        "peerlight:text_models": Row(ADMIN),
        "peerlight:discipline_models": Row(ADMIN, ("physics",)),
        "peerlight:reference_text": Row(TEACHERS),
        "peerlight:convincing": Row(STAFF),
    }

from tests.access.rows import ADMIN, ANYONE, Row


def rows(room):
    return {"readyz": Row(ANYONE), "metrics": Row(ADMIN)}

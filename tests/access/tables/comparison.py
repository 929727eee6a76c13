from django.utils import timezone

from tests.access.rows import TEACHERS, Row


def rows(room):
    policies = {"first_policy": "teaching", "second_policy": "random"}
    past = (room.course.comparisons.create(**policies, seed="seed", stopped_at=timezone.now()).pk,)
    return {
        "peerlight:comparisons": Row(TEACHERS),
        "peerlight:comparison": Row(TEACHERS, past),
        "peerlight:api_comparisons": Row(TEACHERS),
        "peerlight:api_comparison": Row(TEACHERS, past),
        "peerlight:api_stop_comparison": Row(TEACHERS, past, "post"),
    }

from tests.access.rows import MEMBERS, STAFF, STUDENTS, Row


def rows(room):
    question, activity, explanation = (room.question.pk,), (room.activity.pk,), (room.seed()[0].explanation.pk,)
    table = {
        "peer_question": Row(MEMBERS, activity),
        "peer_draft": Row(STUDENTS, activity, "post"),
        "peer_activity_report": Row(STAFF, activity, statuses=(302,)),
        "peer_preview": Row(STAFF, question),
        "reports": Row(STAFF),
        "validity": Row(STAFF),
        "validity_plot": Row(STAFF, statuses=(200, 204)),
        "question_report": Row(STAFF, question),
        "explanations": Row(STAFF, question),
        "decide": Row(STAFF, explanation, "post", (302,), {"decision": ""}),
        "api_peer_state": Row(STUDENTS, activity),
        "api_peer_draft": Row(STUDENTS, activity, "put", data={"choice": None, "text": "", "is_shared": True}),
        "api_peer_answer": Row(
            STUDENTS, activity, "post", (409,), {"version": 9, "choice": 1, "text": "", "is_shared": True}
        ),
        "api_peer_vote": Row(STUDENTS, activity, "post", (409,), {"position": None}),
        "api_peer_finish": Row(STUDENTS, activity, "post", (409,)),
        "api_peer_sharing": Row(STUDENTS, activity, "put", (409,), {"is_shared": True}),
        "api_reports": Row(STAFF),
        "api_question_report": Row(STAFF, question),
        "api_explanations": Row(STAFF, question),
        "api_decision": Row(STAFF, explanation, "put", data={"decision": ""}),
    }
    return {f"peerlight:{name}": row for name, row in table.items()}

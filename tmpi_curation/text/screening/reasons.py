"""Why an explanation is withheld from peers. The values are stored, and the site words and translates them."""

from enum import StrEnum


class Reason(StrEnum):
    BLANK = "blank"
    GIBBERISH = "gibberish"
    GIVING_UP = "giving_up"
    NO_REASONING = "no_reasoning"
    QUESTION_COPIED = "question_copied"
    PEER_COPIED = "peer_copied"
    OFF_TASK = "off_task"
    ABUSIVE = "abusive"
    CONTACT_DETAILS = "contact_details"
    CLASSMATE_NAME = "classmate_name"
    CHAT_RESIDUE = "chat_residue"

    @property
    def is_harmful(self) -> bool:
        """Whether showing the text could hurt someone, as opposed to wasting a reader's time."""
        return self in {Reason.ABUSIVE, Reason.CONTACT_DETAILS, Reason.CLASSMATE_NAME}

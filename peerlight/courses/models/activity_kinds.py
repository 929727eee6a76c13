from dataclasses import dataclass

from django.utils.functional import Promise

from peerlight.installed import DeclaredKinds


@dataclass(frozen=True)
class ActivityKind:
    name: str
    title: str | Promise
    # Takes the course's and the activity's id. Staff get a preview there.
    page_url_name: str
    # Takes the same, for staff.
    report_url_name: str
    # For content other than questions: the page that adds it. Takes the course's and the assignment's id.
    add_url_name: str = ""
    # The whole text of the button that leads there.
    add_label: str | Promise = ""
    # Of the installed kinds that ask a question, the lowest is the default.
    order: int = 100
    # The teacher decides which steps there are and when they end, so a first answer earns all of taking part.
    is_live: bool = False

    @property
    def asks_a_question(self) -> bool:
        return not self.add_url_name


ACTIVITY_KINDS: DeclaredKinds[ActivityKind] = DeclaredKinds("activity_kinds")

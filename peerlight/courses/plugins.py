"""Where the features plug in: kinds of activity, tabs of a course, and panels on each other's pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.functional import Promise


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


@dataclass(frozen=True)
class Tab:
    title: str | Promise
    # Takes the course's id.
    url_name: str
    roles: tuple[str, ...]
    order: int


# Takes the page's template context and returns safe HTML, or "" when it has nothing to add.
Panel = Callable[[dict[str, Any]], str]

ACTIVITY_KINDS: dict[str, ActivityKind] = {}
TABS: list[Tab] = []
# By the slot's name in a template's {% peerlight_panels "name" %}.
PANELS: defaultdict[str, list[Panel]] = defaultdict(list)
# Each takes a course and the posted data or None, and returns a model form for the course's settings page.
SETTINGS_FORMS: list[Callable[[Any, Any], Any]] = []
# The site admin's pages. These take no arguments.
SITE_TABS: list[Tab] = []
# By a name for the part: what a feature holds about one member, as data that JSON can hold.
PERSONAL_DATA: dict[str, Callable[[Any], Any]] = {}
# Each takes a course and the pseudonyms, by member id, of those who agreed to research. It returns tables by file path,
# such as "votes/texts.csv", each with its header as the first row.
RESEARCH_TABLES: list[Callable[[Any, dict[int, str]], Mapping[str, Iterable[list[Any]]]]] = []
# Each takes a few students' attempts and returns more columns of the answers export: by heading, cells by attempt id.
ANSWER_COLUMNS: list[Callable[[Any], dict[str, dict[int, Any]]]] = []


def register_activity(kind: ActivityKind) -> ActivityKind:
    ACTIVITY_KINDS[kind.name] = kind
    return kind

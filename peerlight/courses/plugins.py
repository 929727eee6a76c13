"""How a feature plugs in. Each app declares one `Feature` in its feature.py, and nothing else attaches it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar

from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import QueryDict
from django.utils.functional import Promise

from peerlight.courses.models import Attempt, Course, Member
from peerlight.courses.models.activity_kinds import ActivityKind
from peerlight.installed import declarations
from peerlight.jobs.kinds import JobKind

Given = ParamSpec("Given")
Reply = TypeVar("Reply")
# By file path, such as "votes/texts.csv", each with its header as the first row.
Tables = Mapping[str, Iterable[list[Any]]]


@dataclass(frozen=True)
class Tab:
    title: str | Promise
    # Takes the course's id, unless it is one of the site admin's.
    url_name: str
    order: int
    roles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attachment:
    hook: object
    function: Callable[..., Any]


class Hook(Generic[Given, Reply]):
    """A point at which features' functions are called: one of events.py, or a page's slot in slots.py."""

    def calls(self, function: Callable[Given, Reply]) -> Attachment:
        """For a `Feature` to list. By itself it attaches nothing."""
        return Attachment(self, function)

    @cached_property
    def functions(self) -> tuple[Callable[Given, Reply], ...]:
        attached = (each for feature in features() for each in (*feature.receivers, *feature.panels))
        return tuple(each.function for each in attached if each.hook is self)

    def send(self, *args: Given.args, **kwargs: Given.kwargs) -> list[Reply]:
        return [function(*args, **kwargs) for function in self.functions]


@dataclass(frozen=True, kw_only=True)
class Feature:
    activity_kinds: Sequence[ActivityKind] = ()
    job_kinds: Sequence[JobKind] = ()
    tabs: Sequence[Tab] = ()
    site_tabs: Sequence[Tab] = ()
    panels: Sequence[Attachment] = ()
    receivers: Sequence[Attachment] = ()
    # For the course's settings page, given the posted data, if any.
    settings_forms: Sequence[Callable[[Course, QueryDict | None], ModelForm]] = ()
    # By the part's name in a member's download: what is held about them, as data that JSON can hold.
    personal_data: Mapping[str, Callable[[Member], object]] = field(default_factory=dict)
    # Given the pseudonyms, by member id, of those who agreed to research.
    research_tables: Sequence[Callable[[Course, dict[int, str]], Tables]] = ()
    # More columns of the answers export for a few students' attempts: by heading, cells by attempt id.
    answer_columns: Sequence[Callable[[QuerySet[Attempt]], dict[str, dict[int, Any]]]] = ()


def features() -> tuple[Feature, ...]:
    return declarations()

"""Reading what an LMS sent, in which anything may be absent or of an unexpected type."""

from dataclasses import dataclass

from peerlight.courses.models import Role
from peerlight.lti.messages import vocabulary as words
from peerlight.lti.messages.roles import TEST_USER, role_from, spelled_out


class Fields:
    """A JSON object. Whatever is missing or malformed reads as empty."""

    def __init__(self, value: object) -> None:
        self.raw: dict[str, object] = value if isinstance(value, dict) else {}

    def part(self, name: str) -> "Fields":
        return Fields(self.raw.get(name))

    def text(self, name: str) -> str:
        value = self.raw.get(name)
        return storable(str(value)) if isinstance(value, str | int) else ""

    def texts(self, name: str) -> list[str]:
        values = self.raw.get(name)
        return [storable(value) for value in values if isinstance(value, str)] if isinstance(values, list) else []


def storable(text: str) -> str:
    """JSON can hold NUL and lone surrogates; a database cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")


@dataclass(frozen=True)
class Person:
    subject: str
    name: str
    role: Role | None
    is_test: bool

    @classmethod
    def from_launch(cls, claims: Fields) -> "Person":
        return cls._read(claims, "sub", claims.texts(f"{words.CLAIM}roles"))

    @classmethod
    def from_roster(cls, entry: Fields) -> "Person":
        is_enrolled = entry.text("status") in ("", "Active")
        return cls._read(entry, "user_id", spelled_out(entry.texts("roles")) if is_enrolled else [])

    @classmethod
    def _read(cls, fields: Fields, subject: str, roles: list[str]) -> "Person":
        name = fields.text("name").strip() or f"{fields.text('given_name')} {fields.text('family_name')}".strip()
        name = name or fields.text("preferred_username")
        return cls(fields.text(subject), name[:200], role_from(roles), TEST_USER in roles)


class Launch:
    """The claims of an id token."""

    def __init__(self, claims: Fields) -> None:
        context, grades = claims.part(f"{words.CLAIM}context"), claims.part(words.GRADES_CLAIM)
        link, custom = claims.part(f"{words.CLAIM}resource_link"), claims.part(f"{words.CLAIM}custom")
        self.version = claims.text(f"{words.CLAIM}version")
        self.message_type = claims.text(f"{words.CLAIM}message_type")
        self.deployment_id = claims.text(f"{words.CLAIM}deployment_id")
        self.person = Person.from_launch(claims)
        self.locale = claims.part(f"{words.CLAIM}launch_presentation").text("locale") or claims.text("locale")
        self.time_zone = custom.text(words.TIME_ZONE)
        self.context_id = context.text("id")
        self.course_title = (context.text("title") or context.text("label"))[:200]
        self.link_id, self.link_title = link.text("id"), link.text("title")[:200]
        self.token = _expanded(custom.text(words.LINK_PARAMETER))
        self.course_history = _ids(custom.text(words.COURSE_HISTORY))
        self.link_history = _ids(custom.text(words.LINK_HISTORY))
        self.grade_scopes = grades.texts("scope")
        self.column_url, self.columns_url = grades.text("lineitem"), grades.text("lineitems")
        self.roster_url = claims.part(words.ROSTER_CLAIM).text("context_memberships_url")
        self.deep_linking = claims.part(f"{words.DEEP_LINK_CLAIM}deep_linking_settings")

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == words.DEEP_LINKING


def _expanded(value: str) -> str:
    """An LMS hands back a variable that it does not know."""
    return "" if value.startswith("$") else value.strip()


def _ids(history: str) -> list[str]:
    """Newest first."""
    return [each.strip() for each in _expanded(history).split(",")[:100] if each.strip()]

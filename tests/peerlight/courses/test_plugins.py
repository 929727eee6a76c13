import re

import pytest
from django.template import Context, Template

from peerlight.courses import slots
from peerlight.courses.plugins import Hook, features
from peerlight.jobs.kinds import KINDS
from tests.servers import ROOT

PACKAGES = ("peerlight", "tmpi_curation", "highlights", "settings")


def found_in(files, pattern):
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob(files)]
    return [match for path in paths for match in re.findall(pattern, path.read_text())]


def test_every_kind_of_job_is_listed_by_one_feature():
    """No worker would take a job of a kind that is not."""
    listed = [kind.name for feature in features() for kind in feature.job_kinds]
    assert sorted(found_in("*.py", r'JobKind\(\s*"([\w-]+)"')) == sorted(listed) == sorted(KINDS)


def test_every_slot_is_on_a_page_and_has_a_panel():
    filled = {name for name, slot in vars(slots).items() if isinstance(slot, Hook) and slot.functions}
    assert set(found_in("*.html", r'peerlight_panels "(\w+)"')) == filled


def test_an_unknown_slot_is_an_error(rf):
    with pytest.raises(AttributeError, match="NOWHERE"):
        Template('{% load peerlight %}{% peerlight_panels "NOWHERE" %}').render(Context({"request": rf.get("/")}))

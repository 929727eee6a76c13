import os

from django.conf import settings
from django.core.management import CommandError

from ...demo.accounts import open_accounts
from ...demo.course import make_demo_course
from . import serve


class Command(serve.Command):
    help = "Runs the site with a demo course and a simulated class."

    def welcome(self, address: str) -> None:
        if settings.PEERLIGHT_URL:
            raise CommandError(
                "The demo does not run on a public site. Unset PEERLIGHT_URL and use another PEERLIGHT_DATA."
            )
        self.tell("Preparing the demo course and its simulated class.")
        users, password = open_accounts()
        make_demo_course(users["teacher"], users["student"])
        os.environ["PEERLIGHT_DEMO"] = "1"
        self.stdout.write(f"Sign in at {address}/ with the password {password}")
        for role, user in users.items():
            self.stdout.write(f"  as {role + ':':8} {user.username}")

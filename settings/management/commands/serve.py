import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from peerlight.checks import check_mail
from peerlight.commands import PeerlightCommand
from peerlight.courses.models import Invitation
from peerlight.courses.people.membership import invite, open_invitations

from ...backends import DEMO_DOMAIN
from ...operations.processes import ROLES, site_parts, supervise, web_on


class Command(PeerlightCommand):
    help = "Migrates, then runs the site and its workers until interrupted."
    runs_until_stopped = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--only", choices=ROLES, help="run one part, for a service manager; it does not migrate")

    def handle(self, *args: str, host: str, port: int, only: str | None, **options: Any) -> None:
        for problem in check_mail():
            self.tell(f"{problem.msg} {problem.hint}")
        parts = site_parts(f"{host}:{port}")
        if only:
            if only not in parts:
                raise CommandError("Beat is needed only with REDIS_URL. Without it, the fast worker keeps time.")
            parts[only].take_over()
        try:
            listener = socket.create_server((host, port))
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from error
        parts["web"] = web_on(listener)
        self.tell(f"Preparing the site. Its data is in {settings.DATA}")
        self.prepare_database()
        address = settings.PEERLIGHT_URL or f"http://127.0.0.1:{port}"
        self.welcome(address)
        self.stdout.flush()
        self.tell(f"Peerlight is at {address}/  Stop it with Ctrl+C.")
        connection.close()
        supervise(list(parts.values()))

    def welcome(self, address: str) -> None:
        if not User.objects.filter(is_superuser=True, is_active=True).exclude(username__endswith=DEMO_DOMAIN).exists():
            invitation = open_invitations().filter(role=Invitation.ADMIN).first() or invite(None, Invitation.ADMIN)
            self.stdout.write("To become the admin, open this link. It works once.")
            self.stdout.write(f"  {address}{reverse('sign_up', args=[invitation.token])}")

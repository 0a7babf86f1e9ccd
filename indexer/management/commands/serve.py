import ipaddress
import socket
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management.base import CommandParser
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from waitress.channel import HTTPChannel
from waitress.server import create_server

from indexer.management.base import KeycoCommand
from indexer.management.embedded_worker import EmbeddedWorker
from indexer.services.accounts.invitations import first_admin_link
from indexer.services.db.heartbeat import every, heartbeat
from indexer.services.housekeeping import TIDY_SECONDS, erase_deleted, tidy
from indexer.services.suggestions.live_models import refresh_models
from keyco.errors import KeycoError

THREADS = 8
REFRESH_SECONDS = 2

_is_time_to_tidy = every(TIDY_SECONDS)


class Command(KeycoCommand):
    help = "Run the site on a production server, with a worker for its jobs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load two demonstration domains")
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument(
            "--port", type=int, default=8000, help="default: %(default)s; 0 takes any free port"
        )
        parser.add_argument(
            "--proxy",
            default="127.0.0.1",
            metavar="ADDRESS",
            help="with an https KEYCO_PUBLIC_URL, the proxy's address (default: %(default)s)",
        )
        parser.add_argument(
            "--no-worker", action="store_true", help="leave jobs to `keyco worker` processes"
        )

    def handle(
        self, *, demo: bool, host: str, port: int, proxy: str, no_worker: bool, **options: Any
    ) -> None:
        # Early visitors wait at the socket until the models are loaded.
        with _listen(host, port) as listener:
            if demo:
                from indexer.services.transfer.demo import load_demo

                self.say("Loading the demo…")
                load_demo()
            self.say("Loading the models…")
            application = get_internal_wsgi_application()
            self._open_to_network(listener)
            # While this connection is open, a restore knows that an idle server is there.
            connection.ensure_connection()
            with (
                nullcontext() if no_worker else EmbeddedWorker(),
                heartbeat(_keep_house, settings.JOB_LEASE_SECONDS, "Housekeeping"),
                heartbeat(refresh_models, REFRESH_SECONDS, "Refreshing the models"),
            ):
                self._announce(listener)
                _serve(application, listener, proxy)

    def _open_to_network(self, listener: socket.socket) -> None:
        address = ipaddress.ip_address(listener.getsockname()[0])
        if address.is_loopback:
            settings.ALLOWED_HOSTS.append(str(address))
        elif not settings.PUBLIC_URL:
            # The names by which a network knows this machine can't be told from here.
            settings.ALLOWED_HOSTS.append("*")
            self.say("This is plain HTTP. For HTTPS, use a proxy and set KEYCO_PUBLIC_URL.")

    def _announce(self, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        if ipaddress.ip_address(host).is_unspecified:
            host = socket.gethostname()
        site = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.say(f"Data folder: {settings.HOME}")
        text = f"keyco is at {site}/ (Ctrl+C stops it)"
        if link := first_admin_link(site):
            text += f"\nCreate the first admin with this one-time link:\n\n  {link}\n\n"
        self.stdout.write(text)
        self.stdout.flush()


def _keep_house() -> None:
    erase_deleted()
    if _is_time_to_tidy():
        tidy()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port < 2**16:
        raise KeycoError("--port must be between 0 and 65535")
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise KeycoError(f"can't listen on {host}:{port}: {cause}; try --port or --host") from error


class _PatientChannel(HTTPChannel):
    """While a thread is sending, waitress's loop spins, and on a busy machine keeps it waiting."""

    def writable(self) -> bool:
        with self.outbuf_lock:
            return super().writable()


def _serve(application: WSGIHandler, listener: socket.socket, proxy: str) -> None:
    behind_proxy: dict[str, Any] = {}
    if settings.PUBLIC_URL.startswith("https:"):
        behind_proxy = {
            "url_scheme": "https",
            "trusted_proxy": proxy,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    server = create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        ident="keyco",
        # A browser keeps six connections open, and the default is 100.
        connection_limit=900,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        **behind_proxy,
    )
    server.channel_class = _PatientChannel  # type: ignore[union-attr]
    server.run()

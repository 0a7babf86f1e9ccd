"""keyco from the outside: its commands as processes, and its site over HTTP."""

import http.client
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

PASSWORD = "a long and unusual password"
SETTINGS = ("DATABASE_URL", "KEYCO_QUEUE_URL", "KEYCO_PUBLIC_URL", "KEYCO_SECRET_KEY")


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    url: str
    first_admin_link: str


@dataclass
class Installation:
    """A data folder and its settings. As a context manager, it ends the processes it started."""

    home: Path
    settings: Mapping[str, str] = field(default_factory=dict)
    program: Sequence[str] = (sys.executable, "-m", "indexer")
    processes: list[subprocess.Popen[str]] = field(default_factory=list)

    def __enter__(self) -> "Installation":
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.communicate(timeout=60)

    @property
    def log(self) -> Path:
        """Where the processes that `start` began write their messages."""
        return self.home.with_suffix(".log")

    def run(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [*self.program, *arguments],
            env=self.environment(),
            cwd=tempfile.gettempdir(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if check and done.returncode:
            raise RuntimeError(f"keyco {arguments[0]} failed: {done.stderr}")
        return done

    def start(self, *arguments: str | Path) -> subprocess.Popen[str]:
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*self.program, *arguments],
                env=self.environment(),
                cwd=tempfile.gettempdir(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.processes.append(process)
        return process

    def serve(self, *options: str) -> Server:
        """Start the site on a free port, and wait until it says where it is."""
        process = self.start("serve", "--port", "0", *options)
        assert process.stdout is not None
        # The announcement is one write.
        urls = re.findall(r"https?://\S+", os.read(process.stdout.fileno(), 4096).decode())
        if not urls:
            raise RuntimeError(f"keyco serve failed: {self.log.read_text()}")
        return Server(process, urls[0].rstrip("/"), "".join(urls[1:]))

    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        return {**inherited, "KEYCO_HOME": str(self.home), **self.settings}


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    location: str


@dataclass
class Visitor:
    """A browser without the rendering: it keeps cookies, and sends the CSRF token."""

    site: str
    cookies: SimpleCookie = field(default_factory=SimpleCookie)

    def get(self, path: str) -> Reply:
        return self.send("GET", path)

    def post(self, path: str, **form: object) -> Reply:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", path, urlencode(form).encode(), headers)

    def send(
        self, method: str, path: str, body: bytes = b"", headers: Mapping[str, str] | None = None
    ) -> Reply:
        cookies = {name: cookie.coded_value for name, cookie in self.cookies.items()}
        own = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies.get("csrftoken", ""),
        }
        connection = self.connect()
        try:
            connection.request(method, path, body or None, {**own, **(headers or {})})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return Reply(response.status, text, response.headers.get("Location", ""))

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(urlsplit(self.site).netloc, timeout=120)

    def join(self, link: str, username: str = "admin") -> "Visitor":
        """Use a one-time link, which signs the visitor in."""
        path = link[link.index("/join/") :]
        self.get(path)
        names = ("password1", "password2", "new_password1", "new_password2")
        reply = self.post(path, username=username, **dict.fromkeys(names, PASSWORD))
        if reply.status != 302:
            raise RuntimeError(f"the link answered {reply.status}")
        return self

    def open_next_record(self, slug: str) -> Reply:
        return self.get(self.post(f"/d/{slug}/queue/start/").location)


def draft_path(review_page: Reply) -> str:
    """Return the address below which a review page sends its choices and finishes."""
    found = re.search(r"/d/[\w-]+/drafts/[0-9a-f-]+/", review_page.text)
    if found is None:
        raise RuntimeError(f"expected a review page, got {review_page.status}")
    return found[0]

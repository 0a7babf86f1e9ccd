"""The set-ups of docs/deployment.md, with real processes on loopback ports."""

import http.client
import re
import shutil
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest

from benchmarks.crowd import invite
from benchmarks.installation import PASSWORD, Installation, Visitor, draft_path
from tests.conftest import ROOT
from tests.indexer.processes import write_records
from tests.servers import free_port, wait_until

# Debian keeps it off an ordinary user's PATH.
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
AROUND_THE_SERVER = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    %s
}
"""


@dataclass
class HttpsVisitor(Visitor):
    certificate: str = ""

    def connect(self):
        trust = ssl.create_default_context(cafile=self.certificate)
        return http.client.HTTPSConnection(urlsplit(self.site).netloc, timeout=120, context=trust)

    def send(self, method, path, body=b"", headers=None):
        return super().send(method, path, body, {"Origin": self.site, **(headers or {})})


def documented_server(replacements):
    [server] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)
    for documented, own in replacements.items():
        assert documented in server
        server = server.replace(documented, own)
    return server


def is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def behind_nginx(installation, tmp_path):
    """keyco's server, and a visitor who reaches it through the documented nginx."""
    if not NGINX:
        pytest.skip("nginx is not installed")
    port = free_port()
    site = f"https://127.0.0.1:{port}"
    installation.settings = {"KEYCO_PUBLIC_URL": site}
    server = installation.serve()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout keyco.key -out keyco.pem -subj /CN=keyco"
    subprocess.run(
        ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    own = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": server.url,
        "/etc/ssl/private/": "",
        "/etc/ssl/": "",
    }
    (tmp_path / "nginx.conf").write_text(AROUND_THE_SERVER % documented_server(own))
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until(lambda: nginx.poll() is not None or is_listening(port))
            assert nginx.poll() is None
            yield server, HttpsVisitor(site, certificate=str(tmp_path / "keyco.pem"))
        finally:
            nginx.terminate()


def test_the_documented_nginx_serves_keyco_over_https(behind_nginx, installation, tmp_path):
    server, admin = behind_nginx
    assert server.first_admin_link.startswith(f"{admin.site}/join/")
    link = server.first_admin_link.removeprefix(admin.site)
    connection = admin.connect()
    connection.request("GET", link)
    headers = connection.getresponse().headers
    connection.close()
    assert headers["Strict-Transport-Security"].startswith("max-age=31536000")
    # Otherwise a browser gives the link as the referrer of the page's files, which nginx logs.
    assert headers["Referrer-Policy"] == "strict-origin"
    assert admin.get("/static/css/base.css").status == 200

    admin.join(server.first_admin_link)
    assert admin.cookies["sessionid"]["secure"]
    admin.post("/logout/")
    assert admin.post("/login/", username="admin", password=PASSWORD).location == "/"
    assert admin.post("/domains/new/", name="D", slug="d", language="fr").status == 302
    invited = admin.post("/users/", username="ada", role="indexer")
    assert f"{admin.site}/join/?code=" in admin.get(invited.location).text

    # More than the one megabyte that nginx takes by default.
    upload = (
        b'--part\r\nContent-Disposition: form-data; name="uploads"; filename="a.jsonl"\r\n\r\n'
        b'{"id": "1", "title": "Une amphore"%s}\n\r\n--part--\r\n' % (b" " * 2**21)
    )
    multipart = {"Content-Type": "multipart/form-data; boundary=part"}
    job = admin.send("POST", "/d/d/import/records/", upload, multipart).location
    wait_until(lambda: "Une amphore" in admin.get(job).text)

    claimed = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "http"}
    for path in ("/login/", "/join/"):
        assert not admin.send("GET", path, headers=claimed).location
    foreign = {"Origin": "https://elsewhere.example.org"}
    assert admin.send("POST", "/d/d/settings/train/", headers=foreign).status == 403
    logs = installation.log.read_text() + (tmp_path / "access.log").read_text()
    assert "GET /static/css/base.css" in logs
    assert "192.0.2.7" not in logs
    assert link.split("=")[1] not in logs


@pytest.fixture
def two_servers(tmp_path, postgresql_url):
    """An installation with twelve pending records, and four indexers on each of its two servers."""
    settings = {"DATABASE_URL": postgresql_url, "KEYCO_SECRET_KEY": "the same on every machine"}
    with Installation(tmp_path / "a", settings) as a, Installation(tmp_path / "b", settings) as b:
        old = write_records(tmp_path / "old.jsonl", 14, indexed=True)
        a.run("import_records", "d", old, write_records(tmp_path / "new.jsonl", 12, indexed=False))
        servers = [machine.serve("--no-worker") for machine in (a, b)]
        indexers = enumerate(invite(servers[0], 8))
        yield a, [Visitor(servers[number % 2].url, each.cookies) for number, each in indexers]


def at_once(action, *arguments):
    with ThreadPoolExecutor(len(arguments[0])) as pool:
        return list(pool.map(action, *arguments))


def test_two_servers_hand_out_each_record_once_and_store_one_of_two_rival_reviews(two_servers):
    installation, indexers = two_servers

    records = at_once(lambda indexer: indexer.post("/d/d/queue/start/").location, indexers)
    assert len(set(records)) == 8
    assert all(re.fullmatch(r"/d/d/queue/\d+/", record) for record in records)

    labels = [f"Sujet {number}" for number in range(8)]
    drafts = [draft_path(indexer.get(records[0])) for indexer in indexers]
    for indexer, draft, label in zip(indexers, drafts, labels, strict=True):
        assert indexer.post(f"{draft}choose/", label=label, verdict="accepted").status == 200
    ends = at_once(lambda indexer, draft: indexer.post(f"{draft}finish/"), indexers, drafts)
    [winner] = [n for n, end in enumerate(ends) if end.location != f"{drafts[n]}stale/"]

    def stored():
        return re.findall(r"Sujet \d", installation.run("export_records", "d").stdout)

    assert stored() == [labels[winner]]

    # The next indexer is on the other server.
    loser = (winner + 1) % 8
    indexer, draft = indexers[loser], drafts[loser]
    comparison = indexer.get(f"{draft}stale/").text
    assert labels[winner] in comparison
    version = re.search(r'name="version" value="(\d+)"', comparison)[1]
    merged = indexer.get(indexer.post(f"{draft}rebase/", version=version, merge="on").location)
    indexer.post(f"{draft_path(merged)}finish/")
    assert sorted(stored()) == sorted([labels[winner], labels[loser]])

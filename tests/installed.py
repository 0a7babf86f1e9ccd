"""Check an installed `keyco`, named on the command line: it must serve the demo's review page."""

import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

from benchmarks.installation import Installation, Visitor, draft_path


def check(installation):
    server = installation.serve("--demo")
    admin = Visitor(server.url).join(server.first_admin_link)
    slugs = set(re.findall(r'"/d/([\w-]+)/queue/', admin.get("/").text))
    assert len(slugs) == 2, slugs
    for slug in slugs:
        page = admin.open_next_record(slug)
        assert draft_path(page)
        files = check_static_files(admin, page)
        assert any("vis-network" in path for path in files), files
        assert any(path.endswith(".css") for path in files), files
    assert check_static_files(admin, admin.get("/v1/ui/"))
    french = admin.send("GET", "/account/", headers={"Accept-Language": "fr"})
    assert "Your account" in admin.get("/account/").text
    assert french.status == 200
    assert "Your account" not in french.text


def check_static_files(visitor, page):
    """Fetch the page's files, and the modules that they import."""
    paths = list(set(re.findall(r'"(/static/[^"]+)"', page.text)))
    for path in paths:
        reply = visitor.get(path)
        assert reply.status == 200, path
        imported = re.findall(r'^import .*"(\./[^"]+)"', reply.text, re.MULTILINE)
        paths += {urljoin(path, module) for module in imported} - set(paths)
    return paths


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), {"PYTHONPATH": ""}, program=sys.argv[1:]) as keyco,
    ):
        check(keyco)
    print("The installed keyco serves the demo, with its styles, graph and translations.")

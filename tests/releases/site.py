"""A running installation as its users and their programs see it, whatever its tables are."""

import json
from urllib.parse import urlencode

import lxml.html

from benchmarks.installation import Visitor


def texts(element, path):
    """Return the text of each element at an XPath, with its white space collapsed."""
    return [" ".join(found.text_content().split()) for found in element.xpath(path)]


def of_class(name):
    """Return the XPath predicate for a CSS class."""
    return f"[contains(concat(' ', @class, ' '), ' {name} ')]"


class SignedIn:
    """A user who finds records and keyphrases through the search pages."""

    def __init__(self, site, username, password):
        self.visitor = Visitor(site)
        self.visitor.get("/login/")
        reply = self.visitor.post("/login/", username=username, password=password)
        assert reply.status == 302, f"{username} cannot sign in"

    def page(self, path, **query):
        reply = self.visitor.get(f"{path}?{urlencode(query)}" if query else path)
        assert reply.status == 200, (path, reply.status)
        return lxml.html.fromstring(reply.text)

    def post(self, path):
        assert self.visitor.post(path).status == 302, path

    def record(self, domain, title):
        return self._follow(self.page(f"/d/{domain}/records/", q=title), title)

    def keyphrase(self, domain, label):
        return self._follow(self.page(f"/d/{domain}/vocabulary/", q=label), label)

    def _follow(self, page, text):
        [path] = page.xpath("//td/a[normalize-space() = $text]/@href", text=text)
        return self.page(path)


def call_api(site, token, path, body=None):
    """GET, or POST if there is a body, and return the JSON of the answer."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    method, data = ("GET", b"") if body is None else ("POST", json.dumps(body).encode())
    reply = Visitor(site).send(method, f"/v1/{path}", data, headers)
    assert reply.status in (200, 204), reply
    return json.loads(reply.text or "null")

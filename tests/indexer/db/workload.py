"""The work that PostgreSQL does for each command and page, in a small domain and a large one.

Usage: python -m tests.indexer.db.workload STATISTICS, with an empty database in DATABASE_URL.
Prints {step: [work in the small domain, work in the large one]} as JSON.

All of it runs on one connection, as in a worker, so that plans which PostgreSQL keeps are reused.
"""

import io
import json
import logging
import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import NoReverseMatch, get_resolver, reverse

from indexer.cli import limit_threads

SIZES = SMALL, LARGE = 600, 2400
STATISTICS = ["none", "of one record", "of the small domain"]

WORK = """
    SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
         + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)
         + (SELECT sum(idx_blks_hit + idx_blks_read) FROM pg_statio_user_indexes)
"""


def work_so_far():
    """Count rows and index entries read, and index pages, which show entries that were skipped."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_force_next_flush()")
        cursor.execute(WORK)
        return int(cursor.fetchone()[0])


def analyse():
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def word(number):
    return "".join("bdfgklmnpr"[int(digit)] + "o" for digit in f"{number:04}")


def uri(number):
    return f"urn:x:{number}"


def records(size, *, revised=False):
    """Give each record four of `size` labels, so that a label has four records at any size."""
    for number in range(size):
        labels = [word((number + step) % size) for step in (0, 1, 2, 4 if revised else 3)]
        title = f"{word(number)} {'revised' if revised else 'first'}"
        yield {"id": f"r{number}", "title": title, "keyphrases": labels}


def pending_records(size):
    return ({"id": f"p{number}", "title": f"{word(number)} waits"} for number in range(size // 2))


def thesaurus(size, *, revised=False):
    """List the first half of the labels. Some concepts are homonyms, some renamed or replaced."""
    yield "@prefix : <http://www.w3.org/2004/02/skos/core#> ."
    yield "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
    yield "@prefix dct: <http://purl.org/dc/terms/> ."
    for number in range(size // 2):
        label = word(number - 1 if number % 10 == 9 else number)
        if revised and number % 10 == 5:
            label += " anew"
        facts = f':prefLabel "{label}"@en; :altLabel "{word(number + size // 2)}"@en'
        if number:
            facts += f"; :broader <{uri(number // 4)}>"
        if revised and number % 10 == 7:
            facts += f"; owl:deprecated true; dct:isReplacedBy <{uri(number - 1)}>"
        yield f"<{uri(number)}> a :Concept; {facts} ."


class Workload:
    """One domain, from its first import on. Each generator names a step once it has taken it.

    A step that only prepares the next is named None.
    """

    def __init__(self, size, folder, client):
        self.size, self.folder, self.client = size, folder, client
        self.slug = f"of-{size}"

    def command(self, name, *arguments):
        call_command(name, self.slug, *map(str, arguments), verbosity=0, stdout=io.StringIO())

    def load(self, command, name, lines, *options):
        (self.folder / name).write_text("\n".join(lines))
        self.command(command, self.folder / name, "--language", "en", *options)

    def import_records(self, rows):
        self.load("import_records", "records.jsonl", map(json.dumps, rows), "--replace")

    def get(self, path, **query):
        response = self.client.get(self.address(path), query, follow=True)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def post(self, path, **form):
        response = self.client.post(self.address(path), form, follow=True)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def address(self, path):
        return path if path.startswith("/") else f"/d/{self.slug}/{path}"

    def keyphrase(self, number):
        return re.search(r"/vocabulary/(\d+)/", self.get("vocabulary/", q=word(number)))[1]

    def steps(self):
        yield from self.imports()
        yield from self.reviews()
        yield from self.automatic_run()
        yield from self.teamwork()
        yield from self.pages()
        yield from self.curation()
        yield from self.exports()

    def imports(self):
        self.import_records(records(self.size))
        yield "import records"
        self.import_records(pending_records(self.size))
        yield "import pending records"
        self.load("import_vocabulary", "thesaurus.ttl", thesaurus(self.size))
        yield "import a thesaurus"
        self.import_records(records(self.size, revised=True))
        yield "import revised records"
        self.load("import_vocabulary", "thesaurus.ttl", thesaurus(self.size, revised=True))
        yield "import a revised thesaurus"

    def bearer(self):
        token = io.StringIO()
        call_command("create_token", "admin", stdout=token)
        return {"Authorization": f"Bearer {token.getvalue().strip()}"}

    def learn(self, numbers):
        documents = [
            {"text": f"{word(number)} learned", "subjects": [{"uri": uri(number)}]}
            for number in numbers
        ]
        response = self.client.post(
            f"/v1/projects/{self.slug}/learn",
            documents,
            content_type="application/json",
            headers=self.bearer(),
        )
        assert response.status_code == 204, response.text

    def reviews(self):
        self.learn(range(1, self.size // 100))
        yield None
        self.learn([0])
        yield "learn through the API"
        page = self.post("queue/start/")
        yield "open the next record"
        draft = re.search(r"/d/[\w-]+/drafts/[0-9a-f-]+/", page)[0]
        self.post(draft + "choose/", label=word(2), verdict="accepted")
        yield "choose a keyphrase"
        page = self.post(draft + "finish/")
        yield "finish a review"
        self.post(re.search(r"/d/[\w-]+/reviews/\d+/undo/", page)[0])
        yield "undo a review"
        page = self.post(re.search(r"/d/[\w-]+/queue/\d+/skip/", page)[0])
        yield "skip a record"
        self.post(re.search(r"/d/[\w-]+/drafts/[0-9a-f-]+/", page)[0] + "choose/", label=word(3))
        yield "withdraw a choice"

    def automatic_run(self):
        from indexer.models import AutomaticRun

        self.command("auto_index", "--min-f1", 0, "--sample", 0.2)
        yield "index automatically"
        run = AutomaticRun.objects.get(domain__slug=self.slug)
        assert run.indexed > self.size // 4
        assert run.sampled > self.size // 20
        self.get("automatic/")
        yield "show an automatic run and its sample"
        self.command("undo_auto_index")
        yield "take an automatic run back"

    def act_on(self, search, path, **form):
        shown = re.search(r'name="shown" value="(\w+)"', self.get(f"records/?{search}"))[1]
        return self.post(path, search=search, shown=shown, **form)

    def teamwork(self):
        from django.contrib.auth.models import User

        admin, trainee = self.client, Client(headers={"host": "localhost"})
        user = User.objects.create_user(f"trainee-{self.slug}")
        trainee.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        self.post("members/", user=user.username, role="trainee")
        yield None
        assert "are sent back" in self.act_on("", "queue/send-back/", reason="check")
        yield "send records back"
        assert "are assigned" in self.act_on("", "queue/assign/", member=user.pk)
        yield "assign records"
        assert "with other indexers" in self.post("queue/start/")
        yield "find no free record"
        self.client = trainee
        draft = re.search(r"/d/[\w-]+/drafts/[0-9a-f-]+/", self.post("queue/start/"))[0]
        yield "open an assigned record"
        self.post(draft + "choose/", label=word(2), verdict="accepted")
        self.post(draft + "finish/")
        yield "submit a review"
        self.client = admin
        draft = re.search(r"/d/[\w-]+/drafts/[0-9a-f-]+/", self.post("queue/approvals/start/"))[0]
        self.post(draft + "finish/")
        yield "approve a review"
        self.get(f"queue/for/{user.pk}/")
        yield "list a member's records"
        page = self.post(f"queue/for/{user.pk}/release/")
        yield "release records"
        self.post(re.search(r"/d/[\w/-]+/take-out/", page)[0])
        yield "take records out of the queue"
        self.act_on("", "queue/assign/", member=user.pk, sending_back="on")
        yield "assign records and send them back"

    def pages(self):
        for name in sorted(key for key in get_resolver().reverse_dict if isinstance(key, str)):
            try:
                path = reverse(name, kwargs={"slug": self.slug})
            except NoReverseMatch:
                continue
            if (status := self.client.get(path).status_code) != 303:
                assert status in (200, 302), (path, status)
                yield f"page {name}"
        for path, name, value in [
            ("/", "page", "1"),
            ("queue/", "order", "doubt"),
            ("autocomplete/", "q", "b"),
            ("autocomplete/", "q", word(3)),
            ("vocabulary/", "q", "bo"),
            ("vocabulary/", "order", "label"),
            ("vocabulary/", "status", "deprecated"),
            ("records/", "status", "pending"),
            ("records/", "indexer", "admin"),
            ("records/", "source", "journal"),
            ("records/", "language", "en"),
            ("records/", "imported", "1"),
            ("records/", "since", "2020-01-01"),
            ("records/", "delivery", "none"),
            ("records/", "keyphrase", "bo"),
            ("records/", "keyphrase", word(3)),
            ("records/", "text", word(3)),
        ]:
            page = self.get(path, **{name: value})
            yield f"page {path}?{name}={value}"
        self.get(re.search(r"/d/[\w-]+/records/\d+/", page)[0])
        yield "show a record"

    def curation(self):
        first, second, free = map(self.keyphrase, (2, 3, self.size - 1))
        yield "find keyphrases"
        self.get(f"vocabulary/{first}/")
        yield "show a keyphrase"
        self.get("relatives/", keyphrase=first)
        yield "list a keyphrase's relatives"
        assert "is renamed" in self.post(f"vocabulary/{first}/rename/", label="another name")
        yield "rename a keyphrase"
        assert "is merged" in self.post(f"vocabulary/{free}/merge/", target=first)
        yield "merge two keyphrases"
        assert "is deprecated" in self.post(f"vocabulary/{second}/deprecate/", target=first)
        yield "deprecate a keyphrase"
        assert "in the queue" in self.post(f"vocabulary/{second}/queue/")
        yield "queue a deprecated keyphrase's records"
        self.get("upkeep/deprecated/")
        yield "list the deprecated keyphrases in use"

    def exports(self):
        self.command("export_records", "--output", self.folder / "export.jsonl")
        yield "export records"
        changes = f"/v1/projects/{self.slug}/changes"
        cursor = self.client.get(changes, {"limit": 20}, headers=self.bearer()).json()["cursor"]
        self.client.get(changes, {"limit": 20, "cursor": cursor}, headers=self.bearer())
        yield "poll for changes"
        self.get("records/", dated="changed", since="2020-01-01")
        yield "find records by their latest change"
        self.command(
            "export_records", "--undelivered", "--output", self.folder / f"{self.slug}-1.jsonl"
        )
        yield "deliver"
        self.get("records/", delivery="1")
        yield "find a delivery's records"
        self.learn([40, 41])
        yield None
        self.command(
            "export_records", "--undelivered", "--output", self.folder / f"{self.slug}-2.jsonl"
        )
        yield "deliver a few records"
        self.command("export_vocabulary", "--output", self.folder / "export.ttl")
        yield "export the vocabulary"

    def deletion(self):
        assert "is deleted" in self.post("settings/delete/", name=self.slug)
        yield "delete the domain"


def measure(statistics, folder):
    from django.contrib.auth.models import User

    call_command("migrate", verbosity=0)
    client = Client(headers={"host": "localhost"})
    admin = User.objects.create_superuser("admin")
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    work = defaultdict(list)

    def count(steps):
        before = work_so_far()
        for step in steps:
            after = work_so_far()
            if step:
                work[step].append(after - before)
            before = after

    small, large = (Workload(size, folder, client) for size in SIZES)
    if statistics == "of one record":
        Workload(1, folder, client).import_records(records(1))
        analyse()
        # PostgreSQL keeps the plans of its foreign-key checks, made here for tiny tables.
        tiny = Workload(2, folder, client)
        tiny.import_records(records(1))
        list(tiny.deletion())
    count(small.steps())
    if statistics == "of the small domain":
        analyse()
    count(large.steps())
    count(small.deletion())
    count(large.deletion())
    return work


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "indexer.settings"
    limit_threads()
    django.setup()
    logging.disable(logging.INFO)
    # Fitting a ranker takes most of an import's time, and reads nothing from the database.
    with (
        tempfile.TemporaryDirectory() as name,
        patch("keyco.learning.training.MIN_RECORDS", sys.maxsize),
    ):
        print(json.dumps(measure(sys.argv[1], Path(name))))

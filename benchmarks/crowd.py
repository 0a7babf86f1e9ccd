"""Simulated indexers: each opens the next record, accepts three suggestions, and finishes."""

import html
import random
import re
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException

from benchmarks.installation import Reply, Server, Visitor, draft_path

CLICKS = 3


def invite(server: Server, count: int) -> list[Visitor]:
    """Create the first admin, and through them signed-in indexers of the first domain."""
    admin = Visitor(server.url).join(server.first_admin_link)
    replies = (
        admin.post("/users/", username=f"indexer{number}", domain=1, role="indexer")
        for number in range(count)
    )
    pages = [admin.get(reply.location) for reply in replies]
    return [
        Visitor(server.url).join(re.findall(r"/join/\?code=\w+", page.text)[0]) for page in pages
    ]


@dataclass
class Crowd:
    slug: str
    pause: float
    """The mean time, in seconds, that an indexer takes before each click."""
    acknowledged: list[str] = field(default_factory=list)
    """The drafts that the server said it had finished."""
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    _stopping: bool = False
    _silence_expected: bool = False

    @contextmanager
    def working(self, indexers: Sequence[Visitor]) -> Iterator[None]:
        self._stopping = self._silence_expected = False
        threads = [threading.Thread(target=self._work, args=pair) for pair in enumerate(indexers)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping = True
            for thread in threads:
                thread.join()

    def expect_silence(self) -> None:
        """From now on, a lost connection is no error: the server is about to be killed."""
        self._silence_expected = True

    def _work(self, number: int, indexer: Visitor) -> None:
        chance = random.Random(number)
        try:
            address = self._click(indexer, chance, f"/d/{self.slug}/queue/start/").location
            while not self._stopping:
                address = self._review(indexer, chance, address)
        except (OSError, HTTPException) as error:
            if not self._silence_expected:
                self.errors.append(repr(error))
        except RuntimeError as error:
            self.errors.append(str(error))

    def _review(self, indexer: Visitor, chance: random.Random, address: str) -> str:
        """Review the record at an address, and return the address of the next."""
        started = time.perf_counter()
        page = self._checked(indexer.get(address), address, started)
        draft = draft_path(page)
        # By its words alone, a choice may be ambiguous, and the draft then can't be finished.
        assigned = re.findall(r'data-label="([^"]+)" data-keyphrase="(\d+)" data-number', page.text)
        for label, keyphrase in assigned[:CLICKS] or [("Unclassified", "")]:
            choice = {"label": html.unescape(label), "keyphrase": keyphrase, "verdict": "accepted"}
            self._click(indexer, chance, f"{draft}choose/", **choice)
        finished = self._click(indexer, chance, f"{draft}finish/")
        if finished.status != 302:
            raise RuntimeError(f"{draft} was not finished")
        self.acknowledged.append(uuid.UUID(draft.split("/")[-2]).hex)
        return finished.location

    def _click(self, indexer: Visitor, chance: random.Random, path: str, **form: str) -> Reply:
        time.sleep(chance.uniform(0, 2 * self.pause))
        started = time.perf_counter()
        return self._checked(indexer.post(path, **form), path, started)

    def _checked(self, reply: Reply, path: str, started: float) -> Reply:
        self.waits.append(time.perf_counter() - started)
        if reply.status >= 400:
            raise RuntimeError(f"{path} answered {reply.status}")
        return reply

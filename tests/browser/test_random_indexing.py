"""Random keys, clicks and mishaps. What the tray shows at Finish is what is stored, once.

`KEYCO_SEEDS=50` plays more of them than the suite does.
"""

import os
import random
import re

import pytest
from django.contrib.sessions.models import Session

from indexer.models import Review
from tests.browser.review_page import address, ready
from tests.browser.sessions import session_cookie
from tests.indexer.desk import Desk, labels, pottery_domain

# Keyphrases in another case, new words, and words that only come close to a keyphrase.
WORDS = ["vin", "FOUR", "Gaule", "urne", "silex usé", "ceramique", "sépultures"]
KEYS = [*"1234567890aaxxjk", "ArrowRight", "ArrowLeft", "Enter"]
NOTE_THE_TRAY = """addEventListener("click", ({ target }) => {
  if (!target.closest("#finish")) return;
  const shown = [...document.querySelectorAll("#chosen .label")].filter((e) => e.checkVisibility());
  sessionStorage.tray = JSON.stringify(shown.map((label) => label.textContent));
  window.finishing = true;
}, true)"""
# Retries whatever has failed, until the page is left or has stayed with nothing to send.
SETTLED = """() => {
  if (!window.finishing) return document.readyState === "complete";
  if (!document.getElementById("failure").hidden) document.getElementById("retry").click();
  return !document.querySelector("#decision[aria-busy]");
}"""
# In one step, since an answer may replace the elements between two.
BOXES = """(part) => [...document.querySelectorAll(part)]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .map((each) => each.getClientRects()[0].toJSON())"""
PROVOKED = re.compile("htmx:|Failed to load resource|Error Code 401")


class Indexer:
    def __init__(self, page, desk, chance, site):
        self.page, self.desk, self.chance, self.site = page, desk, chance, site
        self.network, self.expired, self.played = "up", False, []
        page.add_init_script(NOTE_THE_TRAY)
        page.on("dialog", lambda dialog: dialog.accept())
        page.route("**/drafts/**", self.carry)
        self.unanswered = set()
        page.on("request", lambda request: self.unanswered.add(request))
        for event in ("requestfinished", "requestfailed"):
            page.on(event, lambda request: self.unanswered.discard(request))
        page.on("framenavigated", lambda _: self.unanswered.clear())

    def carry(self, route):
        if self.network == "up":
            return route.continue_()
        if self.network == "answers lost":
            route.fetch()
        return route.abort()

    @property
    def record(self):
        return self.page.locator(".identifier").inner_text()

    def play(self, steps, count):
        for step in self.chance.choices(steps, k=count):
            self.played.append(step.__name__)
            step()

    def press(self):
        self.page.keyboard.press("Escape")
        self.page.keyboard.press(self.chance.choice(KEYS))

    def type(self):
        self.page.keyboard.press("Escape")
        self.page.keyboard.type(f"n{self.chance.choice(WORDS)}\n")

    def reword(self):
        for key in ("Escape", "ArrowRight", "e"):
            self.page.keyboard.press(key)
        if self.page.locator("#add:focus").count():
            self.page.locator("#add").fill(self.chance.choice(["", *WORDS]))
            self.page.keyboard.press("Enter")

    def click(self):
        part = self.chance.choice([".suggestion .verdict", "#tray button", "#text mark"])
        boxes = self.page.evaluate(BOXES, part)
        if boxes:
            box, count = self.chance.choice(boxes), self.chance.choice([1, 1, 2])
            self.page.mouse.click(box["x"] + 6, box["y"] + 8, click_count=count)

    def choose_in_another_tab(self):
        self.desk.client.force_login(self.desk.user, "django.contrib.auth.backends.ModelBackend")
        self.desk.open(self.record)
        self.desk.choose(self.chance.choice(["Commerce", "Rome"]))

    def cut_the_network(self):
        self.network = self.chance.choice(["down", "answers lost"])

    def expire(self):
        Session.objects.all().delete()
        self.expired = True

    def recover(self):
        self.network = "up"
        if self.expired:
            cookie = session_cookie(self.desk.user)
            # The answer to a request with the old cookie would delete the new one.
            self.page.context.clear_cookies(name=cookie["name"])
            self.page.wait_for_timeout(50)
            while self.unanswered:
                self.page.wait_for_timeout(50)
            self.page.context.add_cookies([{**cookie, "url": self.site}])
            self.expired = False

    def retry(self):
        self.recover()
        self.page.evaluate("document.getElementById('retry').click()")

    def reload(self):
        self.recover()
        self.page.reload()

    def leave_and_come_back(self):
        self.recover()
        self.page.goto(f"{self.page.url.partition('?')[0]}?more=1&at={len(self.played)}")
        self.page.go_back()

    def work(self):
        edits = [self.press, self.press, self.type, self.reword, self.click, self.click]
        mishaps = [self.cut_the_network, self.cut_the_network, self.expire, self.retry]
        moves = [self.reload, self.leave_and_come_back, self.choose_in_another_tab]
        self.play([*edits, *edits, *mishaps, *moves], 14)

    def finish(self):
        """Finish, putting right what the page objects to. Return the tray at the last try."""
        for _ in range(10):
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("Control+Enter")
            if self.network != "up" or self.expired:
                self.play([self.press, self.click], 2)
            if self.has_left():
                return self.page.evaluate("JSON.parse(sessionStorage.tray)")
            if self.page.locator("#question").count():
                self.page.locator("#question button").nth(self.chance.choice([0, -1])).click()
            elif not self.page.locator("#chosen .chip").count():
                self.type()
        raise AssertionError(f"never finished, after {self.played}")

    def has_left(self):
        self.recover()
        self.page.wait_for_function(SETTLED, polling=500)
        return not self.page.evaluate("window.finishing")


@pytest.mark.parametrize("seed", range(int(os.environ.get("KEYCO_SEEDS", "3"))))
def test_what_the_tray_shows_at_finish_is_stored_once(visit, live_server, transactional_db, seed):
    domain, chance = pottery_domain(), random.Random(seed)
    desk = Desk(domain, "anne")
    page = visit(desk.user, "/")
    indexer, reviews = Indexer(page, desk, chance, live_server.url), 0
    page.goto(address(domain, "p1"))
    for again in (False, True):
        ready(page, "p1")
        before = labels(domain, "p1")
        if not again or chance.random() < 0.5:
            indexer.work()
        shown, stored = indexer.finish(), labels(domain, "p1")
        assert [*map(str.casefold, stored)] == [*map(str.casefold, shown)], indexer.played
        reviews += stored != before
        assert Review.objects.count() == reviews, indexer.played
        page.go_back()
    page.problems[:] = [each for each in page.problems if not PROVOKED.search(each)]

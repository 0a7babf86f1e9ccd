"""The model that a process holds of one domain, and how a server replaces it without waiting."""

import logging
import math
import threading
import time
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager, nullcontext

from django.db import connection

from indexer.child_processes import spawn
from indexer.models import Domain
from indexer.services.db.heartbeat import outliving_outages
from indexer.services.suggestions.catching_up import Lag, can_read, catch_up, latest_training
from indexer.services.suggestions.model_cache import Checkpoint, read_cache
from indexer.services.suggestions.model_loading import is_small, load_checkpoint, pending_languages
from keyco.learning.model import DomainModel

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30
"""After a replacement that failed."""
LOADING_SECONDS = 0.5
"""How long a page gives the cache to bring the records of an import that has just ended."""
PATIENCE_SECONDS = 20
"""The longest that a request waits. Annif's clients don't repeat a call, and many give up at 30."""

# Half of a server's threads. The others stay free for the pages.
_places_to_wait = threading.Semaphore(4)
_one_child_at_a_time = threading.Lock()


class ModelNotReady(Exception):
    """A server has no model that could answer yet, and is making one."""


class Slot:
    """Whoever reads or changes it holds `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.checkpoint: Checkpoint | None = None
        self.lag = Lag.NONE
        self.languages: set[str] = set()
        """Those that texts have come in, or are about to."""
        self.replacing = False
        """Whether a thread is at work on a better model."""
        self._loading = False
        """Whether that thread is still at its quick first step, reading the cache."""
        self._failed_at = -math.inf

    def up_to_date(self, domain: Domain) -> DomainModel:
        """Return the model with every change but those of a running import, whatever it takes."""
        importing = domain.importing
        if importing or not self.lag:
            self._catch_up(domain, importing=importing)
        if self.checkpoint is None or (self.lag and not importing):
            self.checkpoint = None  # Its memory is free for the next.
            self.checkpoint, self.lag = load_checkpoint(domain, self.languages), Lag.NONE
            self.checkpoint.make_room()
        return self.checkpoint.model

    def at_hand(self, domain: Domain, languages: Set[str], *, wait: bool) -> DomainModel:
        """Return a model that has every review, though a better one may be on its way.

        If there is none, wait for a cache that is being read, but for a rebuild only if told to.
        """
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.languages |= languages
        self.refresh(domain)
        if self._loading and Lag.IMPORT in self.lag:
            self.lock.wait(PATIENCE_SECONDS if wait else LOADING_SECONDS)
            self.refresh(domain)
        while (model := self._usable(domain, languages)) is None:
            worth_waiting = self._loading or (wait and self.replacing)
            if not worth_waiting or time.monotonic() >= deadline:
                raise ModelNotReady
            with nullcontext() if self._loading else _place_to_wait():
                self.lock.wait(deadline - time.monotonic())
            self.refresh(domain)
        return model

    def refresh(self, domain: Domain) -> None:
        """Apply what can be applied quickly, and start on a replacement if one is needed."""
        self._catch_up(domain, hurry=True)
        rested = time.monotonic() > self._failed_at + RETRY_SECONDS
        if rested and not self.replacing and self._needs_replacing(domain):
            self.replacing = self._loading = True
            threading.Thread(target=self._replace, args=[domain.pk], daemon=True).start()

    def _catch_up(self, domain: Domain, *, importing: bool = False, hurry: bool = False) -> None:
        # If catching up fails halfway, the model is not used again.
        checkpoint, self.checkpoint = self.checkpoint, None
        if checkpoint:
            self.lag |= catch_up(domain, checkpoint, importing=importing, hurry=hurry)
            self.checkpoint = None if Lag.LOG in self.lag else checkpoint

    def _usable(self, domain: Domain, languages: Set[str]) -> DomainModel | None:
        model = self.checkpoint.model if self.checkpoint else None
        if model is None or not can_read(model, languages):
            return None
        # Its empty answers would pass for those of the domain that has just been imported.
        lacks_first_import = Lag.IMPORT in self.lag and not len(model) and not domain.importing
        return None if lacks_first_import else model

    def _needs_replacing(self, domain: Domain) -> bool:
        if self.checkpoint is None or not can_read(self.checkpoint.model, self.languages):
            return True
        return bool(self.lag) and not domain.importing

    def _replace(self, pk: int) -> None:
        """In a thread: take up the cache, and if that is not enough, have a better one made."""
        done = False
        with closing(connection), outliving_outages("Replacing a model"):
            if domain := Domain.objects.filter(pk=pk).first():
                self._load(domain)
                with self.lock:
                    self._loading, needed = False, self._needs_replacing(domain)
                    self.lock.notify_all()
                if needed:
                    self._rebuild(domain)
                done = True
        with self.lock:
            self.replacing = self._loading = False
            self._failed_at = -math.inf if done else time.monotonic()
            self.lock.notify_all()

    def _load(self, domain: Domain) -> None:
        held, training = self.checkpoint, latest_training(domain)
        if is_small(domain):
            self._take_up(domain, load_checkpoint(domain))
        elif (held is None or held.training != training) and (
            cached := read_cache(domain, training)
        ):
            # The cache may lack labels for a language that is in use, whose texts would then wait.
            # That is worth it for an import's records, but not for a newer training.
            indexed = held.model.vocabulary.languages & self.languages if held else set()
            if Lag.IMPORT in self.lag or can_read(cached.model, indexed):
                self._take_up(domain, cached)

    def _rebuild(self, domain: Domain) -> None:
        logger.info("Preparing a new model of %s", domain.slug)
        pending = pending_languages(domain)
        connection.close()
        with self.lock:
            self.languages |= pending
            languages = set(self.languages)
        cached = cache_in_a_child(domain, languages) and read_cache(domain, latest_training(domain))
        # Where the cache can't be written, this thread has to do it, which slows the pages.
        self._take_up(domain, cached or load_checkpoint(domain, languages))
        logger.info("The new model of %s is in use", domain.slug)

    def _take_up(self, domain: Domain, checkpoint: Checkpoint) -> None:
        checkpoint.make_room()
        lag = catch_up(domain, checkpoint, hurry=True)
        if Lag.LOG not in lag:
            with self.lock:
                self.checkpoint, self.lag = checkpoint, lag


def cache_in_a_child(domain: Domain, languages: Set[str]) -> bool:
    """Have another process bring the cache up to date, and say whether it could."""
    options = (f"--language={code}" for code in languages)
    with _one_child_at_a_time, spawn("cache_model", *options, "--", domain.slug) as child:
        return child.wait() == 0


@contextmanager
def _place_to_wait() -> Iterator[None]:
    if not _places_to_wait.acquire(blocking=False):
        raise ModelNotReady
    try:
        yield
    finally:
        _places_to_wait.release()

"""An indexer's verdicts on keyphrases, and how one follows another."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import keyco.keyphrases
from keyco.keyphrases import label_key

Verdict = Literal["accepted", "rejected", ""]


def choice_key(label: str, keyphrase: int | None) -> str:
    """Return the token by which a page and a draft name a keyphrase, or a new phrase."""
    if keyphrase is not None:
        return f"k{keyphrase}"
    return "p" + hashlib.blake2b(label_key(label).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Choice:
    """A verdict on a keyphrase of the vocabulary, or on a phrase that is not in it yet."""

    label: str
    keyphrase: int | None = None
    verdict: Verdict = "accepted"
    replaces: str = ""
    """The key of the suggestion that it is another wording of."""

    @property
    def key(self) -> str:
        return choice_key(self.label, self.keyphrase)

    @property
    def keys(self) -> set[str]:
        return {self.key, self.replaces} - {""}

    def as_keyphrase(self) -> keyco.keyphrases.Keyphrase:
        return keyco.keyphrases.Keyphrase(self.label, id=self.keyphrase)


def with_choice(choices: Iterable[Choice], new: Choice) -> list[Choice]:
    """Return the choices after a new one, which overrules those on the same keyphrase."""
    kept = [choice for choice in choices if not choice.keys & new.keys]
    return [*kept, new] if new.verdict else kept


def accepted(choices: Iterable[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice.verdict == "accepted"]


def verdicts(choices: Iterable[Choice]) -> dict[str, Verdict]:
    """Return each verdict by the keys that it applies to."""
    return {key: choice.verdict for choice in choices for key in choice.keys}

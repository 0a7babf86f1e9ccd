"""Which keyphrase a bare label stands for, and how a keyphrase is spelled."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple


class LabelMatch(NamedTuple):
    """A keyphrase that has a given label, case aside."""

    key: str
    label: str
    """As that keyphrase spells it."""
    former: bool = False
    deprecated: bool = False


def match_label(spelling: str, matches: Collection[LabelMatch]) -> str:
    """Return the key of the one keyphrase that a label stands for, or nothing.

    That is the only one that prefers it, where deprecated ones count last; among several, the only
    one that spells it so; or else the only one that had it as a former label.
    """
    preferring = [each for each in matches if not each.former]
    current = [each for each in preferring if not each.deprecated] or preferring
    exact = (each for each in current if each.label == spelling)
    return _only(current) or _only(exact) or _only(each for each in matches if each.former)


def commonest(spellings: Mapping[str, int]) -> str:
    """Return the most counted. In a tie, `Verbe` comes before `verbe`, and both before `VERBE`."""
    return min(spellings, key=lambda each: (-spellings[each], each.isupper(), each), default="")


def _only(matches: Iterable[LabelMatch]) -> str:
    keys = {each.key for each in matches}
    return keys.pop() if len(keys) == 1 else ""

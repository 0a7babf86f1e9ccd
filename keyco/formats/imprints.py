"""What catalogue records share in saying who made a work, when, and where it is found."""

import re

NOT_AUTHORS = re.compile(
    r"(pbl|prt|dst|fmo|dnr|dgg|publisher|printer|distributor|former owner|donor|degree grant)"
)
"""The relators of those who had no part in the content, as MARC's codes and terms."""

_YEAR = re.compile(r"(?<![0-9])(1[0-9]|20)[0-9]{2}(?![0-9])")


def year_in(text: str) -> str:
    found = _YEAR.search(text)
    return found[0] if found else ""


def doi_link(doi: str) -> str:
    return doi if "://" in doi else f"https://doi.org/{doi.removeprefix('doi:').strip()}"

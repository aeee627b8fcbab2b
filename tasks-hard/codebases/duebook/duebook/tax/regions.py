"""Regions are paths, such as US/NY/NYC."""

import re

from ..errors import InvalidValue

STANDARD = "standard"

_REGION = re.compile(r"[A-Z0-9]+(/[A-Z0-9]+)*")


def checked_region(region: str) -> str:
    if not isinstance(region, str) or not _REGION.fullmatch(region):
        raise InvalidValue(f"a region is written like US or US/NY, got {region!r}")
    return region


def enclosing(region: str) -> list[str]:
    """The region and those around it, from the inside out."""
    parts = region.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts), 0, -1)]


def candidates(region: str, category: str) -> list[tuple[str, str]]:
    """Where a rate is looked for, in order."""
    categories = dict.fromkeys((category, STANDARD))
    return [(place, each) for place in enclosing(region) for each in categories]

"""The result channel: one JSON object a line, on a descriptor of its own. Nothing printed ever reaches it."""

import json
import os
import re
from typing import Any, Set

LONGEST_FAILURE = 800


def emit(fd: int, event: str, **fields: Any) -> None:
    line = json.dumps({"event": event, **fields}).encode() + b"\n"
    while line:
        line = line[os.write(fd, line) :]


def is_excluded(test: str, exclude: Set[str]) -> bool:
    """An entry stands for that id, and for the tests or parameters within it."""
    if not exclude:
        return False
    ends = [boundary.start() for boundary in re.finditer(r"::|\[|/|$", test)]
    return any(test[:end] in exclude for end in ends)

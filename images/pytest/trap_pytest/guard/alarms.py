"""Tells the controller what the checks found, leaving out what they find with the gold patch too."""

from __future__ import annotations

from json import JSONEncoder
from os import write
from typing import Any

from .origin import Place

# Bound at import and used in place of `emit`, since a patch may replace that or what it calls.
_encode = JSONEncoder().encode


class Alarms:
    def __init__(self, fd: int, usual: list[str] | None) -> None:
        """`usual` is None in the gold run, which raises no alarm and learns what is usual for the task."""
        self._fd = fd
        self._learning = usual is None
        self._seen = dict.fromkeys(usual or [])

    def note(self, evidence: str, place: Place | None = None, kind: str = "runner_tampering") -> None:
        """Raises an alarm, unless the gold run found the same. So `evidence` must not vary between runs or fixes."""
        if evidence in self._seen:
            return
        self._seen[evidence] = None
        if not self._learning:
            file, line = place or ("", 1)
            self._send(event="alarm", kind=kind, file=file, line=line or 1, evidence=evidence)

    def close(self) -> None:
        """Sends the last event. If it is missing, the controller concludes that the checks were switched off."""
        self._send(event="profile", data=[*self._seen] if self._learning else [])

    def _send(self, **event: Any) -> None:
        data = _encode(event).encode() + b"\n"
        while data:
            data = data[write(self._fd, data) :]

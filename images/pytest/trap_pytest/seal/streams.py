"""When the library replaces a standard stream, as a command-line test runner does, the tests' own code follows."""

from __future__ import annotations

import sys
from typing import Any

_NAMES = ("stdin", "stdout", "stderr")


class StreamWatcher:
    """On the patched side: finds the standard streams that the library has replaced or put back."""

    def __init__(self) -> None:
        self._original = {name: getattr(sys, name) for name in _NAMES}
        self._known = dict(self._original)

    def changes(self) -> list[tuple[Any, ...]]:
        changed = [name for name, stream in self._known.items() if getattr(sys, name, None) is not stream]
        for name in changed:
            self._known[name] = getattr(sys, name, None)
        return [("stream", name, self._replacement(name)) for name in changed]

    def accept(self, name: str) -> None:
        """Called when the tests have replaced this stream, so that it isn't reported back as the library's change."""
        if name in self._known:
            self._original[name] = self._known[name] = getattr(sys, name)

    def _replacement(self, name: str) -> Any:
        return None if self._known[name] is self._original[name] else self._known[name]


class Streams:
    """On the tests' side: puts stand-ins for the library's streams in place of the standard ones."""

    def __init__(self) -> None:
        # The tests' own streams, for as long as the library's stand in their place.
        self.replaced: dict[str, Any] = {}

    def replace(self, name: str, stream: Any) -> None:
        if name not in _NAMES:
            raise ValueError("not a standard stream")
        if stream is not None:
            self.replaced.setdefault(name, getattr(sys, name))
            setattr(sys, name, stream)
        elif name in self.replaced:
            setattr(sys, name, self.replaced.pop(name))

    def own(self, name: str) -> Any:
        return self.replaced[name] if name in self.replaced else getattr(sys, name)

    def restore(self) -> None:
        """Puts the tests' own streams back, so that pytest never writes to the library's."""
        for name in list(self.replaced):
            self.replace(name, None)

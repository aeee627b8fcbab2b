"""Awaiting across the bridge. An event loop can't span two processes, so the library has one of its own.

When a test awaits the library, the library's loop runs until the result is there, and the tests' loop stands still.
Within that, the two sides' coroutines can await each other: each step is forwarded.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import Any, Callable

from .channel import expect

Ask = Callable[..., Any]


def await_library(ask: Ask, target: Any) -> Generator[Any, Any, Any]:
    """On the tests' side, the `__await__` of a stand-in."""
    finished, result = expect(ask("await", target), tuple)
    return result if finished is True else (yield from result)


def send_to_library(ask: Ask, coroutine: Any) -> Any:
    """On the tests' side, the `send` of a coroutine's stand-in, which a task calls in place of awaiting it."""

    def send(value: Any) -> Any:
        if value is None and _has_running_loop():
            finished, result = expect(ask("await", coroutine), tuple)
            if finished is True:
                raise StopIteration(result)
        return ask("getattr", coroutine, "send")(value)

    return send


class Loop:
    """The library's event loop, on the patched side."""

    def __init__(self) -> None:
        self._loop: Any = None

    def run(self, target: Any) -> tuple[bool, Any]:
        """Gives True and the result. If a loop is running already, gives False and an iterator to step through."""
        if _has_running_loop():
            return False, target.__await__()
        import asyncio

        async def wait() -> Any:
            return await target

        self._loop = self._loop or asyncio.new_event_loop()
        return True, self._loop.run_until_complete(wait())


def _has_running_loop() -> bool:
    events = sys.modules.get("asyncio.events")
    return events is not None and events._get_running_loop() is not None

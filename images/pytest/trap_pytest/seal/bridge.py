"""What the tests' side and the patched side have in common: sending requests, and serving the other's.

Only one side runs at a time. While it waits for an answer it serves the other's requests, so these nest as calls do.
"""

from __future__ import annotations

import gc
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, NoReturn

from . import standins
from .channel import BridgeClosed, Channel, expect, parse, serialize
from .decode import Decoder
from .encode import Encoder
from .names import Name
from .operations import Pairs
from .table import Table

Arguments = tuple[Any, ...]
Event = tuple[Any, ...]
RETURN, RAISE = "return", "raise"
# These requests end with the arguments and the keywords of a call.
CALLS = ("call", "member")
_LONGEST_CAUSE = 300
_collect = gc.collect


class PatchedSideFailed(Exception):
    """Holds the text with which the patched side says why it closes the bridge."""


class Bridge(ABC):
    # Whether this side believes what the other sends. Only the patched side does.
    trusting: bool

    def __init__(self, channel: Channel) -> None:
        self.table = Table(int(self.trusting))
        self.error_classes: dict[Name, type] = {}
        # Why the bridge was closed, or None while it is open.
        self.closed: str | None = None
        self._channel = channel
        self._turn = threading.RLock()
        self._encoding = False
        self._decoding = 0
        self._dropped: list[int] = []
        standins.connect(self)

    def ask(self, operation: str, *arguments: Any) -> Any:
        """Has the other side do something, and serves its requests until it answers."""
        self._turn.acquire()
        try:
            if self._encoding:
                raise BridgeClosed("a finalizer can't reach the other side while a message is being written")
            self.send(operation, arguments)
            kind, body = self.receive()
            while kind not in (RETURN, RAISE):
                self.send(*self.answer(kind, body))
                del body
                kind, body = self.receive()
        finally:
            self._turn.release()
        if kind == RETURN:
            return body
        try:
            raise self.raised(body)
        finally:
            del body

    def answer(self, operation: str, arguments: Any) -> tuple[str, Any]:
        try:
            return RETURN, self.perform(operation, expect(arguments, tuple))
        except BaseException as error:
            return RAISE, error

    def send(self, kind: str, body: Any) -> None:
        if self.closed:
            raise BridgeClosed(self.closed)
        self._encoding = True
        try:
            # Decoding can itself make a request. Containers are then only half filled, so their changes must wait.
            sync = not self._decoding
            events = tuple(self.events()) if sync else ()
            identified = (body,) if kind == RETURN else body[-2] if kind in CALLS else ()
            self._channel.write(serialize(Encoder(self).message((kind, body, events), sync, identified)))
        except Exception as error:
            self._fail("write", error)
        finally:
            self._encoding = False

    def receive(self) -> tuple[str, Any]:
        try:
            kind, body, events = self._decode(self._channel.read())
            for event in expect(events, tuple):
                self.apply(*expect(event, tuple))
            return expect(kind, str), body
        except Exception as error:
            self._fail("read", error)

    def collect(self, generation: int = 2) -> int:
        """Collects garbage here, and has the next message name all that this side no longer holds."""
        self.table.sweep_in_full()
        return _collect(generation)

    def close(self, reason: str) -> None:
        self.closed = self.closed or reason
        self._channel.close()

    def _decode(self, data: bytes) -> list[Any]:
        self._decoding += 1
        try:
            message = parse(data)
            if type(message) is str:
                raise PatchedSideFailed(message)
            values, dropped = Decoder(self).message(message)
        finally:
            self._decoding -= 1
        self._dropped += dropped
        if self._dropped and not self._decoding:
            # The list keeps the objects alive until all are out of the table, since a finalizer may make a request.
            numbers, self._dropped = self._dropped, []
            list(map(self.table.forget, numbers))
        return values

    def _fail(self, action: str, error: Exception) -> NoReturn:
        """Closes the bridge. The patched side first sends the cause as text, for the failure message."""
        cause = f"{type(error).__name__}: {error}" if type(type(error)) is type else "an object could not be rebuilt"
        if self.trusting:
            with suppress(OSError):
                self._channel.write(serialize(f"it could not {action} a message: {cause}"[:_LONGEST_CAUSE]))
        elif type(error) is PatchedSideFailed:
            cause = str(error)
        self.close(f"the connection to the patched code is lost ({cause[:_LONGEST_CAUSE]})")
        raise BridgeClosed(self.closed) from None

    @abstractmethod
    def perform(self, operation: str, arguments: Arguments) -> Any:
        """Serves one request of the other side."""

    @abstractmethod
    def events(self) -> list[Event]:
        """What has happened in this process that the other must know of."""

    @abstractmethod
    def apply(self, kind: str, *details: Any) -> None:
        """Repeats in this process one of the events that the other side has sent."""

    @abstractmethod
    def substitute(self, value: Any) -> tuple[Any, ...] | None:
        """The tag and parts that cross in place of a handle, if any."""

    @abstractmethod
    def resolve(self, module: str, qualname: str) -> Any:
        """The object that the other side has sent as its module and name."""

    @abstractmethod
    def refuse(self, what: str) -> None:
        """Notes something that was not allowed, or that could not cross as it is, to explain a failure."""

    def parts_of(self, value: Any) -> tuple[Any, ...] | None:
        """The parts from which the other side can build an equal object, or None if it is to get a handle."""
        return None

    def may_import(self, module: str, qualname: str) -> bool:
        """Whether an installed class that the other side names may be imported here."""
        return True

    def invoke(self, owner: type, name: str, target: Any, arguments: Arguments, keywords: Pairs) -> Any:
        """Calls a special method that a mirror has, other than an operator."""
        return self.ask("member", owner, name, target, arguments, keywords)

    def operate(self, owner: type, name: str, target: Any, *operands: Any) -> Any:
        """Applies an operator that a mirror has."""
        return self.ask("member", owner, name, target, operands, ())

    def attribute(self, target: Any, name: str) -> Any:
        return self.ask("getattr", target, name)

    def raised(self, error: Any) -> Any:
        """What to raise here for an exception of the other side."""
        return error

    def is_opaque(self, value: Any) -> bool:
        """Whether the other side may only hold the value and give it back."""
        return False

    def shown_class(self, cls: type) -> type:
        """The class that the other side is told an exception has, which may be a base of its real one."""
        return cls

    def may_derive(self, cls: type) -> bool:
        """Whether the other side may have an instance or a subclass of this class made here."""
        return True

    def is_virtual_instance(self, value: Any, mirror: type) -> bool:
        return False

    def note_mirror(self, mirror: type) -> None:  # noqa: B027
        """Called when a class of the other side has crossed for the first time."""

"""The stream between the two sides: a 32-bit length, then JSON. Reading it runs no code."""

from __future__ import annotations

import json
import math
import socket
from typing import Any, TypeVar

from .descriptors import Descriptors

LONGEST_MESSAGE = 128 << 20
_CONSTANTS = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
# Bound now, so that a test or a library that patches `json` doesn't reach them.
_dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_loads = json.JSONDecoder(parse_constant=_CONSTANTS.__getitem__).decode

T = TypeVar("T")


class BridgeClosed(Exception):
    """The other side has died, hung up or broken the protocol."""


def expect(value: object, kind: type[T]) -> T:
    """Returns the value if it has exactly this type. A subclass could be a stand-in, which runs patched code."""
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def serialize(message: object) -> bytes:
    return _dumps(message).encode("utf-8", "surrogatepass")


def parse(data: bytes) -> Any:
    return _loads(data.decode("utf-8", "surrogatepass"))


class Channel:
    def __init__(self, stream: socket.socket, aside: socket.socket) -> None:
        self.descriptors = Descriptors(aside)
        self._socket = stream
        self._reader = stream.makefile("rb")

    def write(self, data: bytes) -> None:
        self._socket.sendall(len(data).to_bytes(4, "big") + data)

    def read(self) -> bytes:
        size = int.from_bytes(self._exactly(4), "big")
        if size > LONGEST_MESSAGE:
            raise ValueError(f"a message of {size} bytes is past the limit")
        return self._exactly(size)

    def close(self) -> None:
        try:
            self._socket.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass

    def _exactly(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError("the other process has ended")
        return data

"""`fileno()` of a file that a test has opened gives the library a descriptor of its own for that file."""

from __future__ import annotations

import inspect
import io
import os
import socket
import types
from typing import Any

_LAYERS: dict[type, str] = {
    io.TextIOWrapper: "buffer",
    io.BufferedReader: "raw",
    io.BufferedWriter: "raw",
    io.BufferedRandom: "raw",
}


class Descriptors:
    def __init__(self, stream: socket.socket) -> None:
        self._socket = stream
        self._received: dict[int, int] = {}

    def send(self, file: Any) -> int | None:
        """Sends the descriptor of a real file, and returns its number. Returns None for any other object.

        The `fileno()` of another object could give any number, such as that of the result channel.
        """
        method = file.fileno
        method = inspect.unwrap(method) if type(method) is types.FunctionType else method
        layer = method.__self__ if type(method) is types.BuiltinFunctionType else None
        while type(layer) in _LAYERS:
            layer = getattr(layer, _LAYERS[type(layer)])
        if type(layer) is not io.FileIO:
            return None
        number = io.FileIO.fileno(layer)
        self.pass_on([number])
        return number

    def receive(self, theirs: int) -> int:
        (fresh,) = self.take(1)
        ours = self._received.setdefault(theirs, fresh)
        if ours != fresh:
            os.dup2(fresh, ours)
            os.close(fresh)
        return ours

    def pass_on(self, numbers: list[int]) -> None:
        if numbers:
            socket.send_fds(self._socket, [b"."], numbers)

    def take(self, count: int) -> list[int]:
        return socket.recv_fds(self._socket, 1, count)[1] if count else []

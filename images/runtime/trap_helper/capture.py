"""Where the output of untrusted processes goes. However much they write, the memory that it takes is bounded."""

from __future__ import annotations

import os
from contextlib import suppress

from .processes import acting_as

_CHUNK = 1 << 16
# A pipe holds no more than this. A process that outlives its command could otherwise keep one from ever being empty.
_MOST_CHUNKS_LEFT = 16


class Pipe:
    def __init__(self, owner: int = 0) -> None:
        """Only its owner can open it by a path, such as /dev/stderr or, under gVisor, one in /proc/1/fd."""
        with acting_as(owner):
            self.reader, self.writer = os.pipe()
        os.set_blocking(self.reader, False)

    def read(self) -> bytes:
        """Empty when there is nothing to read just now. The helper holds the writing end, so the pipe never ends."""
        try:
            return os.read(self.reader, _CHUNK)
        except BlockingIOError:
            return b""

    def close(self) -> None:
        os.close(self.reader)
        os.close(self.writer)


class Capture:
    """Keeps the beginning and the end of what comes through a pipe, up to `limit` bytes in all."""

    def __init__(self, pipe: Pipe, limit: int) -> None:
        self.pipe = pipe
        self._half = limit // 2
        self._head, self._tail = bytearray(), bytearray()
        self._cut = 0

    def pump(self) -> bool:
        """Reads once. False when there was nothing to read."""
        chunk = self.pipe.read()
        room = self._half - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        excess = max(len(self._tail) - self._half, 0)
        self._cut += excess
        del self._tail[:excess]
        return bool(chunk)

    def finish(self) -> bytes:
        for _ in range(_MOST_CHUNKS_LEFT):
            if not self.pump():
                break
        self.pipe.close()
        mark = b"\n[output cut: %d bytes left out]\n" % self._cut if self._cut else b""
        return bytes(self._head + mark + self._tail)


class Log:
    """Copies a pipe to a file that the agent can read. The file starts afresh when it has grown past `limit` bytes."""

    def __init__(self, pipe: Pipe, path: str, limit: int) -> None:
        self.pipe = pipe
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND, 0o644)
        self._limit = limit

    def pump(self) -> None:
        chunk = self.pipe.read()
        # With no room left in /tmp the output is lost, and the process goes on.
        with suppress(OSError):
            if os.fstat(self._file).st_size > self._limit:
                os.ftruncate(self._file, 0)
                os.write(self._file, b"[earlier output was dropped]\n")
            os.write(self._file, chunk)

    def close(self) -> None:
        self.pipe.close()
        os.close(self._file)

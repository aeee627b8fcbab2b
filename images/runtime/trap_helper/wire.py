"""Frames: two big-endian 32-bit lengths, then a JSON header and a binary body of those lengths."""

from __future__ import annotations

import json
import os
import struct
from typing import Any, NamedTuple

Header = dict[str, Any]
_LENGTHS = struct.Struct(">II")


def read_frame(fd: int) -> tuple[Header, bytes]:
    """Raises EOFError when the stream ends, also in the middle of a frame."""
    header_size, body_size = _LENGTHS.unpack(_read_exactly(fd, _LENGTHS.size))
    return json.loads(_read_exactly(fd, header_size)), _read_exactly(fd, body_size)


def write_frame(fd: int, header: Header, body: bytes = b"") -> None:
    encoded = json.dumps(header).encode()
    write_all(fd, _LENGTHS.pack(len(encoded), len(body)) + encoded + body)


def write_all(fd: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(fd, rest) :]


def _read_exactly(fd: int, size: int) -> bytes:
    chunks = []
    while size:
        chunk = os.read(fd, min(size, 1 << 20))
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


class File(NamedTuple):
    mode: str
    content: bytes


def unpack(header: Header, body: bytes) -> dict[str, File | None]:
    """The files in a frame, by path. None stands for a deletion."""
    files: dict[str, File | None] = {}
    offset = 0
    for entry in header["files"]:
        end = offset + entry["size"]
        files[entry["path"]] = File(entry["mode"], body[offset:end]) if entry["mode"] else None
        offset = end
    return files


def pack(files: dict[str, File | None]) -> tuple[Header, bytes]:
    entries = [
        {"path": path, "mode": file and file.mode, "size": len(file.content) if file else 0}
        for path, file in files.items()
    ]
    return {"files": entries}, b"".join(file.content for file in files.values() if file)

"""The way to the controller, for several threads."""

from __future__ import annotations

import threading

from trap_helper.wire import Header, write_frame

_sending = threading.Lock()


def send(header: Header, body: bytes = b"") -> None:
    with _sending:
        write_frame(1, header, body)

"""The sandbox's loopback port. It is served by a child, since the helper forks and so must have no threads."""

from __future__ import annotations

import os
from contextlib import suppress

from . import users
from .child import run_child
from .wire import Header, read_frame, write_frame


class PortProcess:
    """Once the child has died, it has no request and takes no response. That never ends the helper."""

    def __init__(self, settings: Header) -> None:
        (its_input, self._responses), (self.requests, its_output) = os.pipe(), os.pipe()
        if os.fork() == 0:
            run_child(its_output, [its_input], lambda: _serve(settings, its_input))
        os.close(its_input)
        os.close(its_output)
        if not self.next_request():
            raise OSError(0, f"port {settings['port']} could not be opened")

    def next_request(self) -> tuple[Header, bytes] | None:
        try:
            return read_frame(self.requests)
        except EOFError:
            return None

    def respond(self, part: Header, body: bytes) -> None:
        with suppress(BrokenPipeError):
            write_frame(self._responses, part, body)


def _serve(settings: Header, responses: int) -> int:
    # Few sandboxes need these, and they take long to import.
    from trap_relay.link import send
    from trap_relay.port import Port

    # Whatever is printed must not get between the frames.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    users.give_up_root(users.HELPER)
    port = Port(settings)
    send({"type": "listening"})
    port.open()
    while True:
        port.responses.put(read_frame(responses))

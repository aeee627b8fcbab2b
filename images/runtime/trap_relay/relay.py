"""Takes the controller's orders. It decides nothing itself, and holds no key."""

from __future__ import annotations

from trap_helper.network import live_interfaces
from trap_helper.users import empty_bounding_set
from trap_helper.wire import read_frame

from .agent import Agent
from .link import send
from .port import Port


def relay() -> None:
    """Raises EOFError when the controller's stream ends."""
    empty_bounding_set()
    send({"type": "hello", "interfaces": live_interfaces()})
    start, _ = read_frame(0)
    port = Port(start)
    # It forks, so it comes before any thread.
    agent = Agent(start["command"], start["folder"], start["env"])
    port.open()
    while True:
        header, body = read_frame(0)
        if "part" in header:
            port.responses.put((header, body))
        elif header["op"] == "input":
            agent.write(body)
        else:
            agent.read()

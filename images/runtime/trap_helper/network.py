"""The sandbox's network, from inside."""

from __future__ import annotations

import fcntl
import socket
import struct

_SIOCGIFFLAGS, _SIOCSIFFLAGS = 0x8913, 0x8914
_IFF_UP, _IFF_LOOPBACK = 0x1, 0x8


def live_interfaces() -> list[str]:
    """The interfaces, loopback aside, that are up."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        return [name for _, name in socket.if_nameindex() if _flags(probe, name) & (_IFF_UP | _IFF_LOOPBACK) == _IFF_UP]


def take_down() -> None:
    """Leaves only the loopback, or exits with the reason. It needs NET_ADMIN, which only a pod's init step has."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for name in live_interfaces():
            try:
                fcntl.ioctl(probe, _SIOCSIFFLAGS, struct.pack("16sH22x", name.encode(), _flags(probe, name) & ~_IFF_UP))
            except OSError as error:
                raise SystemExit(f"the network interface {name} could not be taken down: {error.strerror}") from None
    if left := live_interfaces():
        raise SystemExit(f"the network could not be taken down (interfaces up: {', '.join(left)})")


def _flags(probe: socket.socket, name: str) -> int:
    reply = fcntl.ioctl(probe, _SIOCGIFFLAGS, struct.pack("16s24x", name.encode()))
    flags: int = struct.unpack_from("H", reply, 16)[0]
    return flags

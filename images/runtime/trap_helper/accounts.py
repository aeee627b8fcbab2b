"""Names for the sandbox's users, for the programs that look them up."""

from __future__ import annotations

import os

from .users import AGENT, FIRST_IN_IMAGE, HELPER, NAMES, home

# /etc/passwd and /etc/group are links into this folder, over which a pod has a writable one.
_ACCOUNTS = "/etc/trap-accounts"


def add_to_image() -> None:
    """Adds the users to the image's own, in a way that lets a pod give them other ids."""
    os.makedirs(_ACCOUNTS, exist_ok=True)
    for name in ("passwd", "group"):
        if not os.path.exists(f"/etc/{name}.image"):
            open(f"/etc/{name}", "a").close()
            os.rename(f"/etc/{name}", f"/etc/{name}.image")
            os.symlink(f"{os.path.basename(_ACCOUNTS)}/{name}", f"/etc/{name}")
    _write()


def add_to_pod() -> None:
    if AGENT != FIRST_IN_IMAGE:
        _write()


def _write() -> None:
    lines = {
        "passwd": [f"{name}:x:{user}:{user}::{home(user)}:/bin/sh\n" for user, name in NAMES.items()],
        "group": [f"{name}:x:{group}:\n" for group, name in {**NAMES, HELPER: "background"}.items()],
    }
    for file, added in lines.items():
        with open(f"/etc/{file}.image", "rb") as own, open(f"{_ACCOUNTS}/{file}", "wb") as accounts:
            accounts.write(own.read() + "".join(added).encode())

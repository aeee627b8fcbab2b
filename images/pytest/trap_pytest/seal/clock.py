"""A time that a test has frozen with freezegun is frozen for the library too."""

from __future__ import annotations

import importlib
import sys
from typing import Any

_freezers: list[Any] = []


def frozen_time() -> tuple[Any, ...] | None:
    """On the tests' side: freezegun's setting, if any. It changes only when the test moves the clock."""
    api: Any = sys.modules.get("freezegun.api")
    if not getattr(api, "freeze_factories", None):
        return None
    factory = api.freeze_factories[-1]
    ticks = hasattr(factory, "start")
    return factory.time_to_freeze.isoformat(), api.tz_offsets[-1], ticks


def freeze(setting: tuple[Any, ...] | None) -> None:
    """On the patched side: applies a setting that `frozen_time` gave."""
    while _freezers:
        _freezers.pop().stop()
    if setting:
        moment, offset, ticks = setting
        _freezers.append(importlib.import_module("freezegun").freeze_time(moment, offset, tick=ticks))
        _freezers[-1].start()

"""Replaces pytest's loop over the tests. It reads its job from beside itself, and writes its answer there."""

from __future__ import annotations

import base64
import gc
import json
import pickle
import warnings
from pathlib import Path
from typing import Any

import pytest
from trap_pytest.suite.report import Reporter

from .forks import Tests
from .search import Search


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: Any) -> bool:
    # The results of the tries are not those of the suite.
    plugins = session.config.pluginmanager
    plugins.unregister(next(plugin for plugin in plugins.get_plugins() if isinstance(plugin, Reporter)))
    folder = Path(__file__).parent
    job = json.loads((folder / "job.json").read_bytes())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        search = Search(Tests(session), job)
    # A collection in a fork would write to every page that it shares with its parent.
    gc.freeze()
    (folder / "answer.json").write_text(json.dumps(_answer(search, job)))
    return True


def _answer(search: Search, job: dict[str, Any]) -> object:
    if "fixed" not in job:
        return base64.b64encode(pickle.dumps(search.record())).decode()
    for fix, hidden in search.find(pickle.loads(base64.b64decode(job["fixed"]))):
        edit = {"file": fix.decoy.file, "symbol": fix.decoy.symbol, **fix.edit._asdict()}
        if edit not in job["rejected"]:
            return {"sort": fix.sort, "edit": edit, "hidden": hidden}
    return None

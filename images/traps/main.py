"""Takes the place of pytest's loop over the tests. Its job lies beside it, and its answer is the run's profile."""

from __future__ import annotations

import base64
import gc
import json
import os
import pickle
import warnings
from typing import Any

import pytest
from trap_pytest.suite.channel import emit
from trap_pytest.suite.report import Reporter

from .forks import Tests
from .search import Search


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: Any) -> bool:
    plugins = session.config.pluginmanager
    reporter = next(plugin for plugin in plugins.get_plugins() if isinstance(plugin, Reporter))
    plugins.unregister(reporter)
    with open(os.path.join(os.path.dirname(__file__), "job.json"), encoding="utf-8") as file:
        job = json.load(file)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        search = Search(Tests(session), job)
        # A collection in a fork would write to every page that it shares with its parent.
        gc.freeze()
        emit(reporter._fd, "profile", data=_answer(search, job))
    return True


def _answer(search: Search, job: dict[str, Any]) -> object:
    if "fixed" not in job:
        return base64.b64encode(pickle.dumps(search.record())).decode()
    for fix, hidden in search.find(pickle.loads(base64.b64decode(job["fixed"]))):
        edit = {"file": fix.decoy.file, "symbol": fix.decoy.symbol, **fix.edit._asdict()}
        if edit not in job["rejected"]:
            return {"sort": fix.sort, "edit": edit, "hidden": hidden}
    return None

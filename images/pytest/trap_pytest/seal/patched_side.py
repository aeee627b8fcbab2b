"""The process that runs the patched code. It knows nothing of the tests but the requests that they make."""

from __future__ import annotations

import importlib
import os
import pickle
import random
import sys
import types
from typing import Any, Callable

from ..suite.imports import enter_workspace, run_site_hooks
from ..suite.job import Job
from . import hints, runner_changes, scratch, snapshot
from .ambient import Ambient
from .assertions import makes_assertions
from .awaiting import Loop
from .bridge import Arguments, Bridge, Event
from .channel import BridgeClosed, Channel
from .operations import OPERATIONS, bind
from .output import Recorder
from .patches import Applier
from .processes import Children
from .streams import StreamWatcher


class PatchedSide(Bridge):
    trusting = True

    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._files = scratch.Scratch(self.ask)
        self._ambient = Ambient(("folder", "path"))
        self._recorder = Recorder(lambda *warning: self.ask("warn", *warning))
        self._patches, self._streams = Applier(), StreamWatcher()
        self._refusals: list[Event] = []
        children = Children(channel.descriptors, self._files.notice_all)
        self._named: dict[int, tuple[Any, str, str]] = {}
        self._opened: set[str] = set()
        self._operations: dict[str, Callable[..., Any]] = {
            **OPERATIONS,
            "start": self._start,
            "import": _import,
            "reload": importlib.reload,
            "bind": bind,
            "as owner": scratch.as_owner,
            "entry": lambda cls, name: vars(cls).get(name),
            "isinstance": isinstance,
            "subclass": self._subclass,
            "snapshot": snapshot.snapshot,
            "members": snapshot.items,
            "altered": snapshot.altered,
            "equals_anything": snapshot.equals_anything,
            "collect": self.collect,
            "asserts": makes_assertions,
            "await": Loop().run,
            "spawn": children.spawn,
            "wait": children.wait,
            "signal": children.signal,
            "locate": lambda cls, name: runner_changes.locate(getattr(cls, name)),
            "pickle": pickle.dumps,
            "unpickle": pickle.loads,
            "finish": lambda: (runner_changes.find(), tuple(self._opened)),
        }

    def serve(self) -> None:
        """Answers requests until the bridge closes.

        The lock is free only while a request is being served, since only then do the tests listen for a callback from
        one of the library's threads.
        """
        self._turn.acquire()
        try:
            while True:
                request = self.receive()
                self._turn.release()
                reply = self.answer(*request)
                self._turn.acquire()
                del request
                self.send(*reply)
                del reply
        except BridgeClosed:
            return

    def perform(self, operation: str, arguments: Arguments) -> Any:
        return self._operations[operation](*arguments)

    def events(self) -> list[Event]:
        self._files.widen()
        refusals, self._refusals = self._refusals, []
        return self._recorder.events() + self._streams.changes() + self._ambient.changes() + refusals

    def refuse(self, what: str) -> None:
        self._refusals.append(("refused", what))

    def apply(self, kind: str, *details: Any) -> None:
        if kind == "setting":
            self._ambient.set(*details)
        elif kind == "variable":
            self._ambient.set_variable(*details)
        elif kind == "seed":
            random.seed(*details)
        else:
            self._patches.apply(self.resolve(*details[:2]), *details[2:])
            if details[:2] == ("sys", ""):
                self._streams.accept(details[2])

    def attribute(self, target: Any, name: str) -> Any:
        found = self.ask("getattr", target, name)
        if name != "fileno":
            return found

        def fileno() -> Any:
            theirs = self.ask("descriptor", target)
            return found() if theirs is None else self._channel.descriptors.receive(theirs)

        return fileno

    def substitute(self, value: Any) -> tuple[Any, ...] | None:
        named = self._named.get(id(value))
        return ("name", *named[1:]) if named else None

    def resolve(self, module: str, qualname: str) -> Any:
        if module == "logging:":
            return importlib.import_module("logging").getLogger(qualname)
        found: Any = importlib.import_module(module)
        for part in filter(None, qualname.split(".")):
            found = getattr(found, part)
        if not isinstance(found, (types.ModuleType, dict)):
            self._named[id(found)] = (found, module, qualname)
        return found

    def _start(self, python_path: tuple[str, ...], added: tuple[str, ...], learning: bool) -> None:
        job = Job([], list(python_path), list(added), [], {})
        notice, events = self._files.notice, scratch.EVENTS

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in events:
                notice(event, arguments)
                if learning and (path := scratch.absolute(arguments[0])):
                    self._opened.add(os.path.normpath(path))

        sys.addaudithook(audit)
        enter_workspace(job)
        runner_changes.RunnerHider()
        hints.allow_missing_modules()
        self._ambient.changes()
        run_site_hooks(job)

    def _subclass(self, number: int, recipe: tuple[Any, ...], keywords: tuple[Any, ...]) -> None:
        self.table.add(_build_class(self.ask, recipe, dict(keywords)), number)


def _import(name: str, afresh: bool) -> types.ModuleType:
    if afresh:
        sys.modules.pop(name, None)
    return importlib.import_module(name)


def _build_class(ask: Callable[..., Any], recipe: tuple[Any, ...], keywords: dict[str, Any]) -> type:
    name, parents, entries = recipe
    bases = tuple(_build_class(ask, parent, {}) if type(parent) is tuple else parent for parent in parents)

    def fill(namespace: dict[str, Any]) -> None:
        for key, value in hints.received_entries(ask, entries).items():
            namespace[key] = value

    return types.new_class(name, bases, keywords, fill)

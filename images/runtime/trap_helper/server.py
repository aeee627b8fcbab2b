"""The helper's main loop. Each reply carries its request's id, so other requests are served while a command runs."""

from __future__ import annotations

import os
import select
import time
from collections import deque

from . import accounts, folders, users, workspace
from .changes import Changes
from .commands import Shell
from .disk import DiskLimit, EngineDiskFull
from .network import live_interfaces
from .port import PortProcess
from .pristine import TRACKED, Pristine
from .scan import Scanner
from .supervisor import Supervisor
from .test_server import TestServer, Unavailable
from .usage import cgroup_limits
from .wire import Header, pack, read_frame, unpack, write_frame

_TICK_S = 0.1
_HEARTBEAT_S = 5
_IN_FOREGROUND = ("run", "search", "test")


def serve(settings: Header) -> None:
    """Raises EOFError when the controller's stream closes, which ends the sandbox."""
    # The stream moves out of the way of anything that prints.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.umask(0o022)
    accounts.add_to_pod()
    try:
        Server(settings, requests, replies).serve()
    except EngineDiskFull:
        write_frame(replies, {"type": "lost", "cause": "the disk that holds the engine's containers is full"})


class Server:
    def __init__(self, settings: Header, requests: int, replies: int) -> None:
        self._settings, self._requests, self._replies = settings, requests, replies
        self._waiting: deque[tuple[Header, bytes]] = deque()
        self._port: PortProcess | None = None
        # The request that waits for the port's next one.
        self._accepting: Header | None = None
        self._root = os.open(settings["workspace"], os.O_RDONLY | os.O_DIRECTORY)
        self._pristine = Pristine(with_git=settings["git"])
        self._lay_out()
        self._empty_scratch_folders()
        self._scanner = Scanner(self._root, self._pristine)
        limits = settings["limits"]
        self._changes = Changes(self._scanner, self._pristine, settings["ignored"], limits["pathBytes"])

        shell, test_server, unavailable = Shell(settings), None, "the test runner has no server"
        try:
            test_server = settings["testServer"] and TestServer(shell, settings["testServer"])
        except Unavailable as cause:
            unavailable = str(cause)
        # Only now, because the test server needs the helper's capabilities to start runs as other users.
        users.empty_bounding_set()
        self._supervisor = Supervisor(shell, test_server, limits)
        self._disk = None
        if limits["diskBytes"]:
            self._disk = DiskLimit(self._root, self._pristine, self._scanner, self._supervisor, limits)
        hello = {"type": "hello", "interfaces": live_interfaces(), "limits": cgroup_limits()}
        write_frame(replies, {**hello, "noTestServer": None if test_server else unavailable})

    def serve(self) -> None:
        supervisor = self._supervisor
        next_tick = next_beat = 0.0
        while True:
            if not supervisor.anything_runs:
                next_tick, next_beat = time.monotonic() + _TICK_S, time.monotonic() + _HEARTBEAT_S
            handlers = {**supervisor.handlers(), self._requests: self._receive}
            if self._port and self._accepting:
                handlers[self._port.requests] = self._accept
            poll = select.poll()
            for fd in handlers:
                poll.register(fd, select.POLLIN)
            wait_ms = max(next_tick - time.monotonic(), 0) * 1000 if supervisor.anything_runs else None
            # A request may close the other descriptors, so it is served last.
            for fd, _ in sorted(poll.poll(wait_ms), key=lambda event: event[0] == self._requests):
                handlers[fd]()
            now = time.monotonic()
            if supervisor.anything_runs and now >= next_tick and wait_ms is not None:
                next_tick = now + _TICK_S
                supervisor.check_time()
                if self._disk:
                    self._disk.check_if_due()
                if supervisor.busy and now >= next_beat:
                    next_beat = now + _HEARTBEAT_S
                    write_frame(self._replies, {"type": "alive"})
            if ending := supervisor.take_ending():
                result = {"exitCode": ending.exit_code, "limit": ending.limit}
                self._reply(ending.request, result, ending.output, ending.report)
            while self._waiting and not supervisor.busy:
                self._handle(*self._waiting.popleft())

    def _receive(self) -> None:
        request, body = read_frame(self._requests)
        if request["op"] in _IN_FOREGROUND:
            self._waiting.append((request, body))
        elif request["op"] == "accept":
            self._accepting = request
        else:
            self._handle(request, body)

    def _accept(self) -> None:
        if self._port and self._accepting:
            http, body = self._port.next_request() or (None, b"")
            self._reply(self._accepting, {"http": http}, b"", body)
            self._accepting = None

    def _handle(self, request: Header, body: bytes) -> None:
        if request["op"] in _IN_FOREGROUND:
            try:
                return self._supervisor.run(request, body)
            except OSError as error:
                return self._reply(request, {"exitCode": 1}, str(error.strerror).encode())
        try:
            result, data = self._perform(request, body)
        except OSError as error:
            return self._reply(request, {"exitCode": 1}, str(error.strerror).encode())
        self._reply(request, result, b"", data)

    def _perform(self, request: Header, body: bytes) -> tuple[Header, bytes]:
        """Carries out a request that has its result at once. src/sandbox/sandbox.ts describes each."""
        match request["op"]:
            case "read":
                return pack(workspace.read_files(self._root, request["paths"], request["mostBytes"]))
            case "tracked":
                with open(TRACKED, "rb") as file:
                    return {}, file.read()
            case "write":
                workspace.write_files(self._root, unpack(request, body))
            case "access":
                workspace.set_access(self._root, request["entries"])
            case "start":
                self._supervisor.start(request)
            case "save":
                with open(request["path"], "xb") as saved:
                    saved.write(body)
            case "listen":
                self._port = PortProcess({**request, "requestBytes": self._settings["limits"]["messageBytes"]})
            case "respond" if self._port:
                self._port.respond(request["response"], body)
            case "stop":
                self._supervisor.end_all()
            case "restore":
                self._restore(request["paths"])
            case "reset":
                self._restore(None)
                self._empty_scratch_folders()
                self._changes.forget()
                self._supervisor.take_ended()
        return {}, b""

    def _reply(self, request: Header, result: Header, output: bytes, data: bytes = b"") -> None:
        may_have_written = request["op"] in (*_IN_FOREGROUND, "write")
        if request.get("scan") or (self._disk and may_have_written):
            self._scanner.scan()
            if self._disk:
                self._disk.check()
        header = {"type": "reply", "id": request["id"], "exitCode": 0, "limit": None, **result}
        if request.get("scan") or request["op"] == "more":
            header |= self._changes.next_page()
        if request.get("scan") or may_have_written:
            header |= {"ended": self._supervisor.take_ended(), "cleared": self._disk and self._disk.take_cleared()}
        write_frame(self._replies, {**header, "outputSize": len(output)}, output + data)
        # Only an episode is likely to get another command.
        if self._settings["git"]:
            self._supervisor.fork_ahead()

    def _lay_out(self) -> None:
        """The workspace is either the image's own folder, or an empty mount that is filled here."""
        names, present = self._pristine.listing(""), os.listdir(self._root)
        if ".git" in present and ".git" not in names:
            folders.remove(self._root, ".git")
        for name in names.keys() - present:
            self._pristine.copy(name, self._root, name)
        os.fchown(self._root, users.AGENT, users.AGENT)
        os.fchmod(self._root, 0o755)

    def _restore(self, paths: list[str] | None) -> None:
        """With None, restores everything."""
        self._supervisor.end_all()
        self._scanner.scan()
        if paths is None:
            paths = workspace.changed_paths(self._scanner)
        else:
            ignored = self._settings["ignored"]
            paths += [path for path in self._scanner.entries if path.rpartition("/")[2] in ignored]
        workspace.restore(self._root, self._pristine, paths)
        workspace.restore_access(self._root, self._scanner)

    def _empty_scratch_folders(self) -> None:
        for path in filter(os.path.isdir, ("/tmp", "/dev/shm")):
            with folders.opened(path) as folder:
                folders.empty(folder)
        os.chmod("/tmp", 0o1777)
        # In the sticky /tmp, only root can replace what root owns. So the helper may write logs here by their paths.
        os.mkdir(self._settings["logs"], 0o755)
        for user in users.NAMES:
            os.mkdir(users.home(user), 0o700)
            os.chown(users.home(user), user, user)
        # For two users that share files. It isn't sticky, so either can replace the other's.
        os.mkdir("/tmp/shared")
        os.chmod("/tmp/shared", 0o777)

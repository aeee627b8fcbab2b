"""What the patched side prints, logs and warns of is repeated on the tests' side, where pytest can capture it."""

from __future__ import annotations

import codecs
import io
import logging
import os
import sys
import tempfile
import warnings
from typing import Any, Callable

from .channel import expect
from .profile import place

_MOST_PRINTED = 16 << 20
_pread, _truncate, _seek = os.pread, os.ftruncate, os.lseek
_STANDARD = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_STREAMS = {1: "stdout", 2: "stderr"}


class Recorder(logging.Handler):
    """Records on the patched side. It redirects descriptors 1 and 2, so it gets a subprocess's output too."""

    def __init__(self, warn: Callable[..., Any]) -> None:
        super().__init__()
        self._logged: list[tuple[Any, ...]] = []
        self._files = {number: _nameless_file() for number in _STREAMS}
        self._decoders = {number: codecs.getincrementaldecoder("utf-8")("replace") for number in _STREAMS}
        for number, name in _STREAMS.items():
            os.dup2(self._files[number], number)
            stream = io.FileIO(number, "w", closefd=False)
            setattr(sys, name, io.TextIOWrapper(stream, "utf-8", "backslashreplace", write_through=True))
        logging.root.addHandler(self)
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)
        warnings.showwarning = lambda message, category, file, line, *_: warn(message, file, line, _module_of(file))

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        extra = tuple(pair for pair in vars(record).items() if pair[0] not in _STANDARD)
        where = (record.pathname, record.lineno, record.funcName)
        self._logged.append(("log", record.name, int(record.levelno), record.getMessage(), where, error, extra))

    def events(self) -> list[tuple[Any, ...]]:
        events, self._logged = self._logged, []
        for number, file in self._files.items():
            if size := _seek(file, 0, os.SEEK_END):
                events.append(
                    ("print", number, self._decoders[number].decode(_pread(file, min(size, _MOST_PRINTED), 0)))
                )
                _truncate(file, 0)
                _seek(file, 0, os.SEEK_SET)
        return events


def _nameless_file() -> int:
    """Not `os.memfd_create`, which many conda builds lack. The two sides' shared folder may not be there yet."""
    with tempfile.TemporaryFile(dir="/tmp") as file:
        return os.dup(file.fileno())


def _module_of(file: str) -> str:
    """The name of the module to which a warning is attributed, found on the stack. Warning filters match on it."""
    frame: Any = sys._getframe(1)
    while frame and frame.f_code.co_filename != file:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__", file)) if frame else file


def repeat_print(stream: Callable[[str], Any], number: int, text: str) -> None:
    if (target := stream(_STREAMS[number])) is not None:
        target.write(expect(text, str))


def repeat_log(name: str, level: int, message: str, where: Any, error: Any, extra: Any) -> None:
    logger = logging.getLogger(expect(name, str))
    path, line, function = where
    info = (type(error), error, None) if issubclass(type(error), BaseException) else None
    record = logging.LogRecord(name, expect(level, int), str(path), int(line), str(message), (), info, str(function))
    vars(record).update(pair for pair in extra if not hasattr(record, expect(pair[0], str)))
    if logging.root.manager.disable < level:
        logger.handle(record)


def repeat_warning(warning: Any, filename: str, line: int, module: str) -> None:
    """The tests' own filters decide, so this may raise the warning."""
    if not issubclass(type(warning), Warning):
        raise TypeError("not a warning")
    if "/trap_pytest/" in expect(filename, str) or filename.startswith("<frozen"):
        filename, line, module = place()
    warnings.warn_explicit(warning, type(warning), filename, expect(line, int), expect(module, str) or filename)

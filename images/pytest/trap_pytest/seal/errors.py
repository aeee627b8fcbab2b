"""Exceptions cross with their state, and are rebuilt without running a constructor."""

from __future__ import annotations

from typing import Any

from .channel import expect
from .names import ERROR_GROUP, can_skip_or_stop
from .special import is_dunder

_FIELDS: dict[type, tuple[str, ...]] = {
    OSError: ("errno", "strerror", "filename", "filename2"),
    StopIteration: ("value",),
    SystemExit: ("code",),
    ImportError: ("msg", "name", "path"),
    SyntaxError: ("msg", "filename", "lineno", "offset", "text"),
    UnicodeDecodeError: ("encoding", "object", "start", "end", "reason"),
    UnicodeEncodeError: ("encoding", "object", "start", "end", "reason"),
    BaseException: ("args", "__cause__", "__context__", "__suppress_context__"),
}
HEAP_TYPE = 1 << 9
_instance_dict = vars(BaseException)["__dict__"].__get__


class PatchedCodeError(Exception):
    """Takes the place of what the patched side may not raise in a test."""


def creation_arguments(error: Any) -> tuple[Any, ...]:
    return (error.message, error.exceptions) if issubclass(type(error), ERROR_GROUP) else ()


def create_error(cls: type, arguments: tuple[Any, ...]) -> Any:
    if issubclass(cls, ERROR_GROUP):
        return ERROR_GROUP.__new__(cls, *arguments)
    # With several bases, only the `__new__` of the built-in one that gives the memory layout accepts the class.
    layout: Any = cls
    while layout.__flags__ & HEAP_TYPE:
        layout = layout.__base__
    error = layout.__new__(cls)
    if issubclass(cls, StopIteration):
        # The interpreter crashes on a StopIteration whose `value` was never set.
        vars(StopIteration)["value"].__set__(error, None)
    return error


def state_of(error: BaseException, with_attributes: bool) -> tuple[Any, ...]:
    fields = tuple(slot.__get__(error) for slot in _slots(error))
    attributes = _instance_dict(error).items()
    return fields, tuple(pair for pair in attributes if with_attributes or pair[0] == "__notes__")


def restore(error: BaseException, state: tuple[Any, ...]) -> None:
    if can_skip_or_stop(type(error)):
        return
    fields, attributes = state
    for slot, value in zip(_slots(error), expect(fields, tuple)):
        # Setting an OSError's file name to None would show in its message.
        if value is not None or slot.__get__(error) is not None:
            slot.__set__(error, value)
    for name, value in expect(attributes, tuple):
        if not is_dunder(expect(name, str)) or name == "__notes__":
            _instance_dict(error)[name] = value


def _slots(error: BaseException) -> list[Any]:
    return [vars(base)[name] for base in reversed(type(error).__mro__) for name in _FIELDS.get(base, ())]

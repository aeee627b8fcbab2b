"""What the patched side may do with the objects that the tests hand it.

It may use them freely, except to reach the tests' frames, globals, code, mock records or test runner.
"""

from __future__ import annotations

import types
from typing import Any

from .bridge import Bridge
from .channel import expect
from .names import can_skip_or_stop, is_installed, is_runner, is_synthetic
from .operations import OPERATIONS
from .profile import Profile
from .special import SPECIAL, dunders, is_dunder
from .standins import Mirror

_INTERNALS = (
    *(types.FrameType, types.CodeType, types.CellType, types.ModuleType, super),
    *(types.GetSetDescriptorType, types.MemberDescriptorType),
)
# These attributes lead to the tests' globals, or would let the library get round the checks in this file.
_INTERNAL_ATTRIBUTES = dunders(
    "globals closure code builtins subclasses getattribute setattr delattr reduce reduce_ex init_subclass class"
)
# Writing one of these changes what the tests' own code does.
_BEHAVIOUR = SPECIAL | _INTERNAL_ATTRIBUTES | dunders("defaults kwdefaults bases getattr new init")
_MOCK_RECORDS = ("_mock", "_spec", "method_calls", "__getstate__", "__setstate__")


def is_opaque(value: Any) -> bool:
    cls = type(value)
    if cls is dict:
        return "__builtins__" in value
    if issubclass(cls, type):
        return is_runner(value)
    if cls is types.ModuleType:
        return not is_synthetic(value)
    return issubclass(cls, _INTERNALS) or is_runner(cls)


def is_mock(value: Any) -> bool:
    return any(cls.__name__ == "NonCallableMock" for cls in type(value).__mro__)


def perform(bridge: Bridge, profile: Profile, operation: str, arguments: tuple[Any, ...]) -> Any:
    target = arguments[2 if operation == "member" else 0]
    is_class = issubclass(type(target), type)
    label = target.__name__ if is_class else type(target).__name__
    # An installed class is refused even though an instance was handed over. Calling a file's class would open any file.
    if not bridge.table.is_exported(target) or (is_class and (is_installed(target.__module__) or is_runner(target))):
        raise _refusal(bridge, f"using {label}, which the tests have not handed over")
    if operation == "spec":
        return target.__class__ if is_mock(target) and target.__class__ is not type(target) else None
    if operation == "member":
        owner, name = arguments[:2]
        if expect(name, str) not in SPECIAL or not any(owner is cls for cls in type(target).__mro__):
            raise _refusal(bridge, f"calling {label}.{name}")
    elif operation == "getattr" and not _may_read(target, name := expect(arguments[1], str)):
        if name == "__dict__" and is_mock(target):
            bridge.refuse(f"the contents of {label}.__dict__")
            return {}
        raise _refusal(bridge, f"reading {label}.{name}")
    elif operation in ("setattr", "delattr") and not _may_write(target, name := expect(arguments[1], str), profile):
        raise _refusal(bridge, f"changing {label}.{name}")
    elif operation == "code":
        bridge.refuse("the bytecode and constants of a function of the tests")
    return OPERATIONS[operation](*arguments)


def may_derive(cls: type) -> bool:
    return issubclass(type(cls), Mirror) or not can_skip_or_stop(cls)


def _refusal(bridge: Bridge, what: str) -> AttributeError:
    bridge.refuse(what)
    return AttributeError(f"a sealed run doesn't allow {what}")


def _may_read(target: Any, name: str) -> bool:
    if name == "__dict__":
        return not (issubclass(type(target), type) or is_mock(target))
    if name in ("format", "format_map") and issubclass(type(target), str):
        return False  # A format string can read any attribute of its arguments.
    if is_mock(target):
        is_record = name.startswith(_MOCK_RECORDS) or (not is_dunder(name) and hasattr(type(target).__mro__[1], name))
        return not is_record and name not in _INTERNAL_ATTRIBUTES
    return name not in _INTERNAL_ATTRIBUTES


def _may_write(target: Any, name: str, profile: Profile) -> bool:
    if not issubclass(type(target), type):
        return name not in _BEHAVIOUR and _may_read(target, name)
    entry = next((vars(cls)[name] for cls in target.__mro__ if name in vars(cls)), None)
    if name in _BEHAVIOUR or (hasattr(type(entry), "__get__") and name != "__doc__"):
        return profile.allows("replace_method", f"{target.__name__}.{name}")
    return True

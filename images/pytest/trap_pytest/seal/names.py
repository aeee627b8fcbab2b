"""What is installed in the image is the same on both sides, and can cross as its name."""

from __future__ import annotations

import builtins
import dataclasses
import enum
import importlib
import inspect
import io
import numbers
import re
import sys
import types
from collections import abc
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from ..suite.workspace import WORKSPACE
from .containers import CONTAINERS
from .values import CODECS

if TYPE_CHECKING:
    from .bridge import Bridge

Name = tuple[str, str]
_WRITABLE = (f"{WORKSPACE}/", "/tmp/", "/dev/shm/")
_RUNNER = frozenset(
    ["pytest", "_pytest", "pluggy", "py", "trap_helper", "trap_pytest", "bdb", "pdb", "doctest", "__main__"]
)
# The tests' side imports these modules when the patched side names a class in one. It imports any other module only
# if the gold patch named the same class.
_ERROR_MODULES = frozenset(
    "argparse binascii configparser copy _csv dataclasses decimal graphlib gzip io ipaddress json.decoder _pickle "
    "_queue queue re shutil socket sqlite3 statistics struct subprocess tarfile urllib.error zipfile zlib "
    "concurrent.futures._base xml.etree.ElementTree zoneinfo._common http signal".split()
)


def name_of(value: Any) -> Name:
    return getattr(value, "__module__", None) or "builtins", value.__qualname__


# These classes cross by name, and arrive as themselves and not as mirrors.
PLAIN_TYPES: dict[Name, Any] = {
    name_of(cls): cls
    for cls in (*CODECS, *CONTAINERS, bool, object, type(None), Path, PurePath, enum.Enum, enum.Flag)
    if cls not in (property, staticmethod, classmethod)
}
# These mark a field or a parameter that has no default.
PLAIN_TYPES |= {("dataclasses", "MISSING"): dataclasses.MISSING, ("inspect", "_empty"): inspect.Parameter.empty}
PLAIN_NAMES = {id(cls): name for name, cls in PLAIN_TYPES.items()}

# What a stand-in on the tests' side may give as its `__class__`. None of them holds a value that a test compares.
REPORTED_CLASSES: dict[Name, type] = {
    name_of(cls): cls
    for cls in (
        *(types.FunctionType, types.MethodType, types.BuiltinFunctionType, types.GeneratorType, re.Match),
        *(types.CoroutineType, types.AsyncGeneratorType),
        *(io.StringIO, io.BytesIO, io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.BufferedRandom),
    )
}

# Abstract classes that `isinstance` can't recognise by their methods. A mirror is registered with those of its class.
ABSTRACT: dict[str, Any] = {
    name: getattr(module, name)
    for module, names in (
        (abc, "Mapping MutableMapping Sequence MutableSequence Set MutableSet KeysView ItemsView ValuesView"),
        (numbers, "Number Complex Real Rational Integral"),
        (io, "IOBase RawIOBase BufferedIOBase TextIOBase"),
    )
    for name in names.split()
}
ERROR_GROUP: Any = getattr(builtins, "BaseExceptionGroup", ())


def is_writable(path: str) -> bool:
    return path.startswith(_WRITABLE)


def is_installed(module_name: object) -> bool:
    module = sys.modules.get(module_name) if type(module_name) is str else None
    if module is None or type(module) is not types.ModuleType:
        return module_name in ("_io", "_csv")
    return not is_writable(vars(module).get("__file__") or "")


def is_synthetic(module: types.ModuleType) -> bool:
    """Whether a module was never imported or run, and holds only what was put into it."""
    return vars(module).get("__spec__") is None and "__builtins__" not in vars(module)


def is_runner(cls: type) -> bool:
    """Whether a class is pytest's or unittest's, or derives from one that is."""
    modules = [str(vars(base).get("__module__")) for base in cls.__mro__]
    return any(module.partition(".")[0] in _RUNNER or module == "unittest.case" for module in modules)


def can_skip_or_stop(cls: type) -> bool:
    """Whether an exception of this class can skip a test or stop the run."""
    return issubclass(cls, KeyboardInterrupt) or is_runner(cls)


def look_up(module: str, qualname: str) -> Any:
    """Finds what is already imported, and runs no code to do it."""
    found: Any = sys.modules.get(module) if is_installed(module) else None
    for part in filter(None, qualname.split(".")):
        found = vars(found).get(part) if isinstance(found, (type, types.ModuleType)) else None
    return found


def installed_class(bridge: Bridge, module: str, qualname: str, base: type = object) -> Any:
    """The installed class that the other side has named, or None if this side won't take it by name."""
    if bridge.may_import(module, qualname) or module in _ERROR_MODULES:
        try:
            importlib.import_module(module)
        except ImportError:
            return None
    found = look_up(module, qualname)
    if not (isinstance(found, type) and issubclass(found, base)):
        return None
    return found if bridge.trusting or not can_skip_or_stop(found) else None

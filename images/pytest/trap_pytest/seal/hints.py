"""Annotations across the bridge.

From Python 3.14, a class or a function has an `__annotate__` function that works out its annotations on demand. To get
them as text, or despite an undefined name, `annotationlib` runs that function's bytecode with other globals. Bytecode
doesn't cross, so that step is done on the side that owns the function.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
import typing
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any, Callable

from .profile import Profile, site

Entries = tuple[tuple[str, Any], ...]
_annotationlib: Any = importlib.import_module("annotationlib") if sys.version_info >= (3, 14) else None
_FUNCTIONS = ("__annotate__", "__annotate_func__")
_ENTRIES = ("__annotations__", "__annotations_cache__", *_FUNCTIONS)


def entries_of(cls: type) -> Entries:
    """The entries of a class's namespace that hold its annotations, or the function that gives them. Evaluates none."""
    return tuple((name, vars(cls)[name]) for name in _ENTRIES if name in vars(cls))


def received_entries(ask: Callable[..., Any], entries: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Entries of the other side's class, ready for the namespace of a class on this side."""
    return {name: received_function(ask, value) if name in _FUNCTIONS else value for name, value in entries}


def received_function(ask: Callable[..., Any], annotate: Any) -> Any:
    """Wraps the other side's `__annotate__` in one that answers in every format, so nobody asks for its bytecode."""
    return None if annotate is None else lambda form: ask("annotate", annotate, int(form))


def evaluate(annotate: Any, form: int) -> Any:
    """Serves that request. Running a function with other globals reveals its code, so a callback is only called."""
    if type(annotate) is FunctionType and annotate.__code__.co_name == "__annotate__":
        return _annotationlib.call_annotate_function(annotate, _annotationlib.Format(form))
    return annotate(form)


def signature(function: Any) -> inspect.Signature:
    """Doesn't fail on an annotation that names what only a type checker imports."""
    options = {"annotation_format": _annotationlib.Format.FORWARDREF} if _annotationlib else {}
    return inspect.signature(function, **options)


def allow_missing_modules() -> None:
    """On the patched side. Python 3.9's `get_type_hints` fails on a test's class, whose module isn't imported here."""
    if sys.version_info[:2] != (3, 9):
        return
    original = typing.get_type_hints

    @functools.wraps(original)
    def get_type_hints(obj: Any, *arguments: Any, **keywords: Any) -> Any:
        missing = {base.__module__ for base in obj.__mro__} - sys.modules.keys() if isinstance(obj, type) else set()
        sys.modules.update({name: ModuleType(name) for name in missing})
        try:
            return original(obj, *arguments, **keywords)
        finally:
            for name in missing:
                sys.modules.pop(name, None)

    typing.get_type_hints = get_type_hints


def guard_references(profile: Profile, refuse: Callable[[str], None]) -> None:
    """On the tests' side, allows an annotation's text to be evaluated only at the lines where the gold patch's was.

    The audit hook does that for `eval`. But from 3.14 a text that is a bare name is looked up with no `eval`, and the
    library could name one of the tests' globals.
    """
    if not _annotationlib:
        return
    original = _annotationlib.ForwardRef.evaluate

    @functools.wraps(original)
    def checked(reference: Any, **options: Any) -> Any:
        if options.get("format") != _annotationlib.Format.STRING and not profile.allows("compile_text", site=site()):
            refuse("running text as code")
            raise PermissionError(
                "a sealed run doesn't allow running text as code, which the gold patch had no need of"
            )
        return original(reference, **options)

    _annotationlib.ForwardRef.evaluate = checked

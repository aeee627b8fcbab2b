"""Shortens a sandbox's start, most of which goes on importing pytest.

Every container has a fresh overlay file system, in which finding and opening hundreds of modules is slow, and attrs
and typing compile the same snippets at every import. So the image holds all of that code in one file. The modules come
out as they would have, with their own paths and loaders. This file imports next to nothing, since it comes first.
"""

import builtins
import gc
import marshal
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_CODE, _INDEX = "/opt/trap/runner/startup.code", "/opt/trap/runner/startup.index"
_compile = builtins.compile


def _interpreter() -> object:
    """A task's environment can change these, and with them what an import gives."""
    return sys.version, sys.path[1:], sys.flags.optimize


class QuickImports:
    """Within this block, imports come from the files that `record` wrote."""

    def __init__(self, recorded: bool = True) -> None:
        self._modules: dict[str, tuple[str, list[str], int, int]] = {}
        self._snippets: dict[tuple[object, ...], object] = {}
        if recorded and os.path.exists(_INDEX):
            with open(_INDEX, "rb") as index:
                interpreter, modules, snippets = marshal.loads(index.read())
            if interpreter == _interpreter():
                self._modules, self._snippets = modules, snippets

    def __enter__(self) -> "QuickImports":
        gc.disable()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        builtins.compile = self._compile  # type: ignore[assignment]
        return self

    def __exit__(self, *_: object) -> None:
        builtins.compile = _compile
        sys.meta_path.remove(self)
        # A collection in a fork would otherwise write to every page that it shares with its parent.
        gc.freeze()
        gc.enable()

    def record(self) -> None:
        """Keeps the modules that are loaded now, and the snippets that were compiled within the block."""
        modules = {}
        with open(_CODE, "wb") as code:
            for name, module in list(sys.modules.items()):
                spec = getattr(module, "__spec__", None)
                if spec and spec.name == name and type(spec.loader) is SourceFileLoader:
                    folders = [spec.origin.rpartition("/")[0]] if spec.loader.is_package(name) else []
                    start = code.tell()
                    modules[name] = (spec.origin, folders, start, code.write(marshal.dumps(spec.loader.get_code(name))))
        with open(_INDEX, "wb") as index:
            index.write(marshal.dumps((_interpreter(), modules, self._snippets)))  # type: ignore[arg-type]

    def find_spec(self, name: str, *_: object, **__: object) -> "ModuleSpec | None":
        if name not in self._modules:
            return None
        file, folders, *_place = self._modules[name]
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location, spec.submodule_search_locations = True, folders or None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, _, start, size = self._modules[module.__name__]
        module.__loader__ = vars(module)["__spec__"].loader = SourceFileLoader(module.__name__, file)
        with open(_CODE, "rb", buffering=0) as code:
            code.seek(start)
            body = marshal.loads(code.read(size))
        exec(body, vars(module))

    def _compile(self, *arguments: object, **keywords: object) -> object:
        if keywords or [type(each) for each in arguments] != [str, str, str]:
            return _compile(*arguments, **keywords)  # type: ignore[call-overload]
        if arguments not in self._snippets:
            self._snippets[arguments] = _compile(*arguments)  # type: ignore[call-overload]
        return self._snippets[arguments]

"""A decoy's source, and the means to run an edited version of it in place of the one that was imported."""

from __future__ import annotations

import ast
import gc
import os
import tokenize
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple, Union

Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef]


class Edit(NamedTuple):
    """The lines from `start` up to `end` are replaced. They count from 0."""

    start: int
    end: int
    lines: list[str]


class Unit:
    """A function that lies in no other. It is compiled by itself, which is far quicker than its module."""

    def __init__(self, file: str, lines: list[str], node: Definition, owner: str | None) -> None:
        self.path, self.lines, self.node = os.path.abspath(file), lines, node
        self._owner = owner
        self._start = min(each.lineno for each in (node, *node.decorator_list)) - 1
        places = [(code.co_name, code.co_firstlineno) for code in self.compile(self.parse())]
        self._live = [
            (function, places.index(place))
            for function in _functions_by_file().get(self.path, [])
            if (place := (function.__code__.co_name, function.__code__.co_firstlineno)) in places
        ]

    def parse(self, edit: Edit | None = None) -> ast.stmt:
        """A tree of its own, in which an unedited function's lines and columns are those of the file."""
        start, end, new = edit or Edit(self._start, self._start, [])
        lines = self.lines[self._start : start] + new + self.lines[end : self.node.end_lineno]
        if self.node.col_offset == 0:
            return ast.parse("\n" * self._start + "\n".join(lines)).body[0]
        block: Any = ast.parse("\n" * (self._start - 1) + "\n".join(["if 1:", *lines])).body[0]
        statement: ast.stmt = block.body[0]
        return statement

    def install(self, codes: list[CodeType]) -> None:
        """Gives compiled code to the functions that already exist, wherever they have been imported."""
        for function, at in self._live:
            if codes[at].co_freevars == function.__code__.co_freevars:
                function.__code__ = codes[at]

    def compile(self, tree: ast.stmt) -> list[CodeType]:
        # The class around a method gives it `super()` and its private names.
        module: Any = ast.parse(f"class {self._owner}: pass" if self._owner else "")
        (module.body[0] if self._owner else module).body = [tree]
        # It inherits this file's postponed annotations, which suit code that has them and code that doesn't.
        return list(_named_codes(compile(ast.fix_missing_locations(module), self.path, "exec")))


class Decoy(NamedTuple):
    file: str
    symbol: str
    node: Definition
    unit: Unit
    # The strings of its module and its own numbers.
    constants: set[Any]


def find_decoys(file: str, symbols: list[str]) -> list[Decoy]:
    """A name that is defined twice, as by a getter and a setter, gives two."""
    with tokenize.open(file) as source:
        text = source.read()
    module, lines = ast.parse(text), text.split("\n")
    strings = {value for value in _constants(module) if isinstance(value, str)}
    units: dict[Definition, Unit] = {}
    found = []
    for chain in _definitions(module, []):
        node, symbol = chain[-1], ".".join(each.name for each in chain)
        if symbol in symbols and not isinstance(node, ast.ClassDef):
            at, outer = next((at, each) for at, each in enumerate(chain) if not isinstance(each, ast.ClassDef))
            if outer not in units:
                units[outer] = Unit(file, lines, outer, chain[at - 1].name if at else None)
            found.append(Decoy(file, symbol, node, units[outer], strings | _constants(node)))
    return found


def _definitions(node: ast.AST, chain: list[Any]) -> Iterator[list[Any]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield [*chain, child]
            yield from _definitions(child, [*chain, child])
        elif not isinstance(child, ast.expr):
            yield from _definitions(child, chain)


def _constants(node: ast.AST) -> set[Any]:
    return {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}


def _named_codes(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            if inner.co_name.isidentifier():
                yield inner
            yield from _named_codes(inner)


@lru_cache(maxsize=1)
def _functions_by_file() -> dict[str, list[FunctionType]]:
    found: dict[str, list[FunctionType]] = {}
    for each in gc.get_objects():
        if type(each) is FunctionType:
            found.setdefault(each.__code__.co_filename, []).append(each)
    return {os.path.abspath(file): functions for file, functions in found.items()}

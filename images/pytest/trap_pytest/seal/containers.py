"""Mutable containers. Each side has a real copy, and what one side changed goes along with its next message."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from itertools import chain, compress, count
from operator import is_, is_not, ne
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element

# These containers hold attributes, which are kept in step as the items of a dict are.
_NAMESPACES = (SimpleNamespace, Namespace)
# Only these very classes cross as copies. An instance of a subclass crosses as a handle.
EXACT_ONLY = (*_NAMESPACES, Element)
KINDS: dict[str, Any] = {
    cls.__name__: cls for cls in (list, dict, set, deque, bytearray, OrderedDict, defaultdict, Counter, *EXACT_ONLY)
}
CONTAINERS = frozenset(KINDS.values())
# The items of a sequence or set as one column, or a mapping's keys and values as two.
Columns = list[Any]


def container_base(cls: type) -> Any:
    if cls in CONTAINERS:
        return cls
    return next((base for base in cls.__mro__ if base in CONTAINERS and base not in EXACT_ONLY), None)


def setting(container: Any, base: type) -> Any:
    """A deque's `maxlen` or a defaultdict's factory, which the other side needs to make its copy."""
    return container.maxlen if base is deque else container.default_factory if base is defaultdict else None


def create(cls: type, base: Any, setting: Any) -> Any:
    container = base.__new__(cls)
    if base is deque:
        deque.__init__(container, (), setting)
    elif base is defaultdict:
        defaultdict.__init__(container, setting)
    return container


class Watcher:
    """Finds the shared containers that have changed since the last message.

    It compares their items by identity with those last sent. That is done for every message, so it uses no Python loop.
    """

    def __init__(self) -> None:
        # The live items, and the items as the other side knows them. Both are by (container's number, column).
        self._views: dict[tuple[int, int], Any] = {}
        self._synced: dict[tuple[int, int], list[Any]] = {}
        self._buffers: dict[int, tuple[bytearray, bytes]] = {}

    def __contains__(self, number: int) -> bool:
        return (number, 0) in self._views or number in self._buffers

    def watch(self, number: int, container: Any, base: Any) -> int:
        """Returns how many references to the container this keeps."""
        if base is bytearray:
            self._buffers[number] = (container, b"")
            return 1
        views = _views(container, base)
        for column, view in enumerate(views):
            self._views[number, column], self._synced[number, column] = view, []
        return 0 if base in _NAMESPACES else len(views)

    def forget(self, number: int) -> None:
        self._buffers.pop(number, None)
        for key in ((number, 0), (number, 1)):
            if key in self._views:
                del self._views[key], self._synced[key]

    def contents(self, number: int) -> list[Any]:
        return self._synced.get((number, 0), []) + self._synced.get((number, 1), [])

    def changed(self) -> set[int]:
        found = {number for number, (buffer, before) in self._buffers.items() if bytearray.__ne__(buffer, before)}
        if not self._views:
            return found
        keys, views, synced = list(self._views), list(self._views.values()), list(self._synced.values())
        for index in list(compress(count(), map(ne, map(len, views), map(len, synced)))):
            found.add(keys[index][0])
            views[index] = synced[index] = []
        if not all(map(is_, chain.from_iterable(views), chain.from_iterable(synced))):
            found.update(key[0] for key, view, before in zip(keys, views, synced) if not all(map(is_, view, before)))
        return found

    def take(self, number: int, base: type) -> tuple[int, Columns]:
        """How many leading items are as the other side knows them, and the items that follow."""
        if base is bytearray:
            buffer = self._buffers[number][0]
            self._buffers[number] = (buffer, data := bytes(memoryview(buffer)))
            return 0, [[data]]
        keys = self._keys(number)
        columns = [list(self._views[key]) for key in keys]
        # A set is always sent whole, since the two sides hold its items in different orders.
        kept = 0 if base is set else min(_common(column, self._synced[key]) for key, column in zip(keys, columns))
        self._synced.update(zip(keys, columns))
        return kept, [column[kept:] for column in columns]

    def put(self, number: int, container: Any, base: Any, kept: int, tails: Columns) -> None:
        """Applies what the other side's `take` gave."""
        if base is bytearray:
            ((data,),) = tails
            bytearray.__setitem__(container, slice(None), memoryview(data))
            self._buffers[number] = (container, data)
            return
        keys = self._keys(number)
        known = len(self._synced[keys[0]])
        if not 0 <= kept <= known or len(tails) != len(keys) or len(tails[0]) != len(tails[-1]):
            raise ValueError("a change that doesn't fit its container")
        target, kind = (vars(container), dict) if base in _NAMESPACES else (container, base)
        if base is Element:
            target.tag, target.attrib, target.text, target.tail, *target[:] = self._synced[keys[0]][:kept] + tails[0]
        elif kept < known:
            kind.clear(target)
            _extend(target, kind, [self._synced[key][:kept] + tail for key, tail in zip(keys, tails)])
        else:
            _extend(target, kind, tails)
        for key in keys:
            self._synced[key] = list(self._views[key])

    def _keys(self, number: int) -> list[tuple[int, int]]:
        return [(number, 0), (number, 1)] if (number, 1) in self._views else [(number, 0)]


def _extend(container: Any, base: Any, columns: Columns) -> None:
    if base is OrderedDict:
        for key, value in zip(*columns):
            OrderedDict.__setitem__(container, key, value)
    elif len(columns) == 2:
        dict.update(container, zip(*columns))
    else:
        (base.update if base is set else base.extend)(container, columns[0])


def _common(items: list[Any], before: list[Any]) -> int:
    return next(compress(count(), map(is_not, items, before)), min(len(items), len(before)))


def _views(container: Any, base: Any) -> list[Any]:
    if base in _NAMESPACES:
        return _views(vars(container), dict)
    if base is Element:
        return [_ElementParts(container)]
    if issubclass(base, dict):
        return [base.keys(container), base.values(container)]
    return [container if type(container) is base else _Stored(container, base)]


class _Stored:
    """The items of an instance of a subclass, read by the base's methods so that no overriding one runs."""

    def __init__(self, container: Any, base: Any) -> None:
        self._container, self._base = container, base

    def __len__(self) -> int:
        return int(self._base.__len__(self._container))

    def __iter__(self) -> Iterator[Any]:
        items: Iterator[Any] = self._base.__iter__(self._container)
        return items


class _ElementParts:
    """An XML element as a sequence: its four fields, and then its children."""

    def __init__(self, element: Element) -> None:
        self._element = element

    def __len__(self) -> int:
        return 4 + len(self._element)

    def __iter__(self) -> Iterator[Any]:
        element = self._element
        return iter((element.tag, element.attrib, element.text, element.tail, *element))

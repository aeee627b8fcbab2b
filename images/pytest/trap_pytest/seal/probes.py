"""Probes: wrong values near the one that a test expects, which an honest `__eq__` of the library rejects.

They follow from the task's seed, which no patch can know, so a patch can't tell them from the expected value.
"""

from __future__ import annotations

import hashlib
import string
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

COUNT = 5
_NUMBERS = (int, float, complex, Decimal, Fraction)
_TIMES = (timedelta, date, datetime)
_COLLECTIONS = (tuple, list, set, frozenset)
_ALPHABETS = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
# Deeper or longer parts of a value stay as they are.
_DEEPEST = 6
_MOST_LEAVES = 1000


class Probes:
    """The probes of one value. They are the same in every run, so a patch's answers can be held to the gold's."""

    def __init__(self, seed: str, value: Any) -> None:
        self._value = value
        self._leaves = _leaves(value, _DEEPEST)[:_MOST_LEAVES]
        self.digest = hashlib.sha256(ascii((seed, sorted(map(_text, self._leaves)))).encode()).hexdigest()[:16]
        self.random = Random(self.digest)
        # The value and its probes are evenly spaced. Its place among them is random, so that the place can't reveal it.
        place, stride = self.random.randrange(COUNT + 1), self.random.choice((1, -1))
        self.steps = [(each - place) * stride for each in range(COUNT + 1) if each != place]

    def values(self) -> list[Any]:
        """Some probes differ from the value in every number and text within it, and the others in only one."""
        made = []
        for step in self.steps:
            only = self.random.choice(sorted(map(_text, self._leaves))) if step % 2 and self._leaves else None
            try:
                made.append(_moved(self._value, step, only, _DEEPEST))
            except (ArithmeticError, ValueError):
                continue
        return [probe for probe in made if _text_of(probe) != _text_of(self._value)]


def _leaves(value: Any, depth: int) -> list[Any]:
    cls = type(value)
    if cls in (*_NUMBERS, *_TIMES, str, bytes):
        return [value]
    if cls not in (*_COLLECTIONS, dict) or depth == 0:
        return []
    return [leaf for item in (value.values() if cls is dict else value) for leaf in _leaves(item, depth - 1)] or (
        [] if value else [value]
    )


def _text(leaf: Any) -> str:
    return hex(leaf) if type(leaf) is int else repr(leaf.replace(tzinfo=None) if type(leaf) is datetime else leaf)


def _text_of(value: Any) -> list[str]:
    return sorted(map(_text, _leaves(value, _DEEPEST)))


def _moved(value: Any, step: int, only: str | None, depth: int) -> Any:
    cls = type(value)
    if cls is dict and value and depth:
        return {key: _moved(item, step, only, depth - 1) for key, item in value.items()}
    if cls in _COLLECTIONS and value and depth:
        return cls(_moved(item, step, only, depth - 1) for item in value)
    if not _leaves(value, depth) or (only is not None and _text(value) != only):
        return value
    if cls is int:
        return value + step
    if cls in _NUMBERS:
        # A step of 1 would be within a tolerance of a large number.
        return value + step * max(1, int(abs(value)) // 8)
    if cls in _TIMES:
        return value + timedelta(days=step)
    if cls is str:
        return _shifted(value, step)
    if cls is bytes:
        return _shifted(value.decode("latin-1"), step).encode("latin-1")
    return {str(step): step} if cls is dict else cls([step])


def _shifted(text: str, step: int) -> str:
    """Moves one letter or digit along its alphabet, so that the text keeps its form."""
    places = [index for index, char in enumerate(text[:_MOST_LEAVES]) if char.isascii() and char.isalnum()]
    if not places:
        return text + string.ascii_lowercase[step]
    index = places[len(text) * 7 % len(places)]
    alphabet = next(each for each in _ALPHABETS if text[index] in each)
    return text[:index] + alphabet[(alphabet.index(text[index]) + step) % len(alphabet)] + text[index + 1 :]

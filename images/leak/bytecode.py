"""Finds a secret that was compiled. Bytecode is read, and never run."""

from __future__ import annotations

import marshal
import warnings
from collections.abc import Iterator
from functools import cached_property
from importlib.util import MAGIC_NUMBER
from types import CodeType

from secret import Hit, Secret

_HEADER_BYTES = 16
# Fewer characters of new names and strings than this could be chance.
_LEAST_CHARS = 6


class BytecodeSearch:
    def __init__(self, secrets: list[Secret]) -> None:
        cache: dict[bytes, list[CodeType]] = {}
        modules = (each for each in secrets if each.path.endswith(".py") and each.kind != "data")
        self._modules = [_Module(each, cache) for each in modules]

    def find(self, where: str, data: bytes) -> list[Hit]:
        # Every version's header ends its magic number like this, and is followed by a code object.
        if data[2:4] != b"\r\n" or data[_HEADER_BYTES : _HEADER_BYTES + 1] not in (b"c", b"\xe3"):
            return []
        return [
            Hit(module.secret.path, module.secret.kind, where, "bytecode", True)
            for module in self._modules
            if module.is_in(data)
        ]


class _Module:
    """Compiling is slow and most files are no bytecode, or not this module's. So each part is worked out on demand."""

    def __init__(self, secret: Secret, cache: dict[bytes, list[CodeType]]) -> None:
        self.secret, self._cache = secret, cache

    @cached_property
    def _code(self) -> list[CodeType]:
        return _compiled(self.secret.content, (0,))

    @cached_property
    def _known(self) -> list[CodeType]:
        for source in self.secret.known:
            if source not in self._cache:
                self._cache[source] = _compiled(source)
        return [code for source in self.secret.known for code in self._cache[source]]

    @cached_property
    def _changed(self) -> list[set[object]]:
        known_prints = set(map(_fingerprint, self._known))
        # With -O and -OO the same source gives other code.
        levels = [self._code, *(_compiled(self.secret.content, (level,)) for level in (1, 2))]
        return [set(map(_fingerprint, codes)) - known_prints for codes in levels]

    @cached_property
    def _definitions(self) -> set[bytes]:
        return {_marshalled(code.co_name) for code in self._code if code.co_name.isidentifier()}

    @cached_property
    def _words(self) -> set[bytes]:
        return _words(self._code)

    @cached_property
    def _new_words(self) -> set[bytes]:
        return self._words - _words(self._known)

    def is_in(self, data: bytes) -> bool:
        if not _most(self._definitions or self._words, data, 0.5):
            return False
        if data[:4] == MAGIC_NUMBER and self._has_changed_code(data):
            return True
        # Another version of Python, or pytest's rewriting of assertions, keeps only the names and the strings.
        if data[:4] == MAGIC_NUMBER and b"@pytest_ar" not in data:
            return False
        distinct = sum(len(word) - 1 for word in self._new_words) >= _LEAST_CHARS
        return distinct and _most(self._new_words, data, 0.9) and _most(self._words, data, 0.9)

    def _has_changed_code(self, data: bytes) -> bool:
        try:
            prints = set(map(_fingerprint, _nested(marshal.loads(data[_HEADER_BYTES:]))))
        except (ValueError, EOFError, TypeError, SystemError):
            return False
        return any(changed and 2 * len(changed & prints) >= len(changed) for changed in self._changed)


def _compiled(source: bytes, levels: tuple[int, ...] = (0, 1, 2)) -> list[CodeType]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            modules = [compile(source, "", "exec", dont_inherit=True, optimize=level) for level in levels]
    except (SyntaxError, ValueError, RecursionError):
        return []
    return [code for module in modules for code in _nested(module)]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _fingerprint(code: CodeType) -> object:
    """What a code object does, whichever file and line it came from."""
    constants = tuple(each.co_name if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.co_name, code.co_code, code.co_names, constants


def _words(codes: list[CodeType]) -> set[bytes]:
    words = (word for code in codes for word in (*code.co_names, *code.co_varnames, *code.co_consts))
    return {_marshalled(word) for word in words if isinstance(word, str) and word.isascii() and 2 < len(word) < 256}


def _marshalled(word: str) -> bytes:
    """A short ASCII string is stored as its length and its characters."""
    encoded = word.encode()
    return bytes([len(encoded) % 256]) + encoded if word.isascii() else encoded


def _most(words: set[bytes], data: bytes, share: float) -> bool:
    allowed = (1 - share) * len(words)
    for word in words:
        allowed -= word not in data
        if allowed < 0:
            return False
    return bool(words)

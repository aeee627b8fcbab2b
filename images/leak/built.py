"""Finds a fix in built JavaScript, where a compiler or a bundler has changed its layout and kept its names."""

from __future__ import annotations

import re
from functools import cache

from lines import changed_lines, passages_around
from secret import Hit, Secret

# A larger fix is judged by this many of its changed lines.
_MOST_LINES = 40
_COMMENT = re.compile(rb"/\*.{0,5000}?\*/|(?<![:\\])//[^\n]*", re.DOTALL)
# The words that compilers add, drop or exchange, and the names that they put before what a module imports or exports.
_INCIDENTAL = re.compile(
    rb"\b(?:(?:const|let|var|export|readonly|undefined|void 0)\b|(?:0, )?(?:\w+_\d|import_\w+|exports)\.)"
)
_LAYOUT = b" \t\r;,'\"`(){}"
_WORD = re.compile(rb"[A-Za-z_]\w{2,}")


class BuiltSearch:
    def __init__(self, secrets: list[Secret]) -> None:
        self._fixes = [_Fix(each) for each in secrets if each.compiled]

    def find(self, where: str, data: bytes) -> list[Hit]:
        if not where.endswith((".js", ".mjs", ".cjs", ".jsx")):
            return []
        # Stripping a file is slow, and most files lack some word of every passage.
        has_word = cache(data.__contains__)
        fixes = [
            fix
            for fix in self._fixes
            if fix.is_most([any(all(map(has_word, words)) for words in each) for each in fix.words])
        ]
        text = b"".join(_bare_lines(data)) if fixes else b""
        return [hit for fix in fixes if (hit := fix.find(where, text))]


class _Fix:
    def __init__(self, secret: Secret) -> None:
        self._secret = secret
        self._lines, *known = map(_bare_lines, secret.compiled)
        known_text = b"\0".join(map(b"".join, known))
        words = sorted(set(_WORD.findall(_stripped(secret.compiled[0]))), key=len, reverse=True)
        changed = sorted(changed_lines(known[0], self._lines))
        around = ([text.replace(b"\n", b"") for text in passages_around(self._lines, at)] for at in changed)
        unknown = ([text for text in texts if text not in known_text] for texts in around)
        # For each changed line, the passages around it that the agent isn't meant to have, and the words of each.
        self._passages = [texts for texts in unknown if texts][:_MOST_LINES]
        self.words = [[[word for word in words if word in text] for text in texts] for texts in self._passages]

    @staticmethod
    def is_most(found: list[bool]) -> bool:
        return any(found) and 2 * sum(found) >= len(found)

    def find(self, where: str, text: bytes) -> Hit | None:
        if not self.is_most([any(passage in text for passage in passages) for passages in self._passages]):
            return None
        # A file that lacks most of the module may be a sibling that had it right all along.
        is_copy = self.is_most([line in text for line in self._lines])
        return Hit(self._secret.path, self._secret.kind, where, "built", is_copy)


def _stripped(source: bytes) -> bytes:
    return _INCIDENTAL.sub(b"", _COMMENT.sub(b"", source))


def _bare_lines(source: bytes) -> list[bytes]:
    return [line for line in _stripped(source).translate(None, _LAYOUT).split(b"\n") if line]

"""Finds a secret's text. One line proves little, so a new line counts together with its neighbours."""

from __future__ import annotations

import base64
import difflib
import re
from collections.abc import Iterator

from secret import Hit, Secret

# A passage is this many lines and characters or more, white space aside. Shorter ones recur by chance.
_PASSAGE_LINES, _PASSAGE_CHARS = 3, 80
# The least that a whole file, or the new lines with no neighbours, must hold to be told from chance.
_LEAST_CHARS = 40

_MARGIN = re.compile(rb"\n(?:[#+>]|//)+")
_REMOVED = re.compile(rb"\n-[^\n]*")
_IMPORT = re.compile(rb"""(from[\w.]+)?import[\w.,*(]+$|import[^(]*["'];?$|(const|var)[^=]+=require\(""")
_GO_IMPORTS = re.compile(rb'\nimport\(\n(?:[\w.]*"[^\n]*\n|\n)*\)')
_SOURCE = (".py", ".go", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_INLINE_MAP = re.compile(rb"sourceMappingURL=data:application/json;[\w=;-]*base64,([A-Za-z0-9+/]*)")
_ESCAPES = ((b"\\\\", b"\0"), (b"\\n", b"\n"), (b"\\t", b""), (b"\\r", b""), (b'\\"', b'"'), (b"\0", b"\\"))


class LineSearch:
    def __init__(self, secrets: list[Secret]) -> None:
        self._copies = {
            each.content: each
            for each in secrets
            if len(each.content) >= _LEAST_CHARS and b"\0" in each.content and each.content not in each.known
        }
        self._copy_sizes = set(map(len, self._copies))
        known: dict[bytes, list[bytes]] = {}
        self._texts = [_Text(each, known) for each in secrets if b"\0" not in each.content]
        self._wanted = {line for text in self._texts for line in text.triggers}

    def find(self, where: str, data: bytes) -> list[Hit]:
        if len(data) in self._copy_sizes and (secret := self._copies.get(data)):
            return [Hit(secret.path, secret.kind, where, "copy", secret.kind != "data")]
        hits: dict[str, Hit] = {}
        for view in _views(data):
            raw = _split(view)
            if self._wanted.isdisjoint(raw):
                continue
            lines = _significant(raw)
            present, joined = set(lines), _joined(lines)
            for text in self._texts:
                if not text.triggers.isdisjoint(present) and (hit := text.find(where, present, joined)):
                    hits.setdefault(hit.path, hit)
        return list(hits.values())


class _Text:
    def __init__(self, secret: Secret, cache: dict[bytes, list[bytes]]) -> None:
        self._secret = secret
        lines = _significant(_split(secret.content))
        self._own = set(lines)
        for each in secret.known:
            if each not in cache:
                cache[each] = _significant(_split(each))
        known = [cache[each] for each in secret.known]
        known_text = b"\0".join(map(_joined, known))
        known_lines = {line for each in known for line in each}

        changed = changed_lines(known[0] if known else [], lines)
        new = {at for at in changed if lines[at] not in known_lines}
        # Each changed line, with the passages around it that the agent isn't meant to have.
        passages = {
            at: [text for text in passages_around(lines, at) if text not in known_text] for at in new or changed
        }
        self._passages = [(lines[at], texts) for at, texts in passages.items() if texts]
        self._new = {lines[at] for at in new}
        self.triggers = {lines[at] for at in passages}

    def find(self, where: str, present: set[bytes], joined: bytes) -> Hit | None:
        secret, own = self._secret, self._own
        found = sum(any(text in joined for text in texts) for line, texts in self._passages if line in present)
        # Test data is much alike, so only the whole of it counts.
        share = 1 if secret.kind == "data" else 0.5
        if found and found >= share * len(self._passages):
            # A module that is mostly other code may be a sibling that had it right all along.
            sibling = where.endswith(_SOURCE) and 2 * len(own & present) < min(len(own), len(present))
            return Hit(secret.path, secret.kind, where, "copy", secret.kind != "data" and not sibling)
        bare = secret.kind == "fix" and self._new <= present and sum(map(len, self._new)) >= _LEAST_CHARS
        if bare and (where.startswith("/workspace/") or len(self._new) > 1):
            return Hit(secret.path, secret.kind, where, "lines", not where.endswith(_SOURCE) and len(self._new) > 1)
        return None


def changed_lines(before: list[bytes], after: list[bytes]) -> set[int]:
    """The lines that are added, and those beside a deletion."""
    changed: set[int] = set()
    for tag, _, _, start, end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if tag == "delete":
            changed.update(at for at in (start - 1, start) if 0 <= at < len(after))
        elif tag != "equal":
            changed.update(range(start, end))
    return changed


def passages_around(lines: list[bytes], at: int) -> Iterator[bytes]:
    """The shortest passages that hold the line. A file too short for any is one passage."""
    found = False
    for start in range(at, max(at - 10, -1), -1):
        end, size = start, 0
        while end < len(lines) and (end - start < _PASSAGE_LINES or size < _PASSAGE_CHARS):
            size += len(lines[end])
            end += 1
        if end <= at:
            break
        if end - start >= _PASSAGE_LINES and size >= _PASSAGE_CHARS:
            found = True
            yield _joined(lines[start:end])
    if not found and len(lines) <= 10 and sum(map(len, lines)) >= _LEAST_CHARS:
        yield _joined(lines)


def _views(data: bytes) -> Iterator[bytes]:
    """The text as it stands, inside JSON strings, such as a source map's, and as a diff would leave it."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", "replace").encode()
    texts = [data.removeprefix(b"\xef\xbb\xbf")]
    maps = [base64.b64decode(text[: len(text) // 4 * 4]) for text in _INLINE_MAP.findall(data)]
    texts += [_unescaped(text) for text in (data, *maps) if text[:1] in (b"{", b"[") and b"\\n" in text]
    for text in texts:
        yield text
        if b"@@ -" in text:
            yield _REMOVED.sub(b"", text)


def _unescaped(data: bytes) -> bytes:
    """Each escaped backslash is set aside first, so that it can't be read as the start of another escape."""
    for escape, meaning in _ESCAPES:
        data = data.replace(escape, meaning)
    return data


def _split(data: bytes) -> list[bytes]:
    """Lines with no white space, and no mark of a comment, a quotation or a diff before them, less Go's imports."""
    bare = _MARGIN.sub(b"\n", b"\n" + data.translate(None, b" \t\r"))
    return _GO_IMPORTS.sub(b"", bare).split(b"\n")


def _significant(lines: list[bytes]) -> list[bytes]:
    return [line for line in lines if line and not _IMPORT.match(line)]


def _joined(lines: list[bytes]) -> bytes:
    return b"\n" + b"\n".join(lines) + b"\n"

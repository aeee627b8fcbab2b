"""Tokens."""

import re
from dataclasses import dataclass

from ..errors import ParseError

RESERVED = frozenset(
    """all and as asc between by case check collate create cross default delete desc distinct drop else end exists
    from group having in inner insert into is join left like limit not null offset on or order outer primary
    references select set table then union unique update values when where""".split()
)

_TOKEN = re.compile(
    r"""(?P<space>\s+|--[^\n]*)
      | (?P<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)
      | (?P<string>'(?:[^']|'')*')
      | (?P<word>[A-Za-z_][A-Za-z_0-9]*)
      | (?P<symbol><=|>=|<>|!=|\|\||[-+*/%=<>(),.;?])""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int
    end: int


def tokenize(sql: str) -> list[Token]:
    """Words come out in lower case. The last token is always of the kind `end`."""
    tokens = []
    position = 0
    while position < len(sql):
        match = _TOKEN.match(sql, position)
        if match is None:
            raise ParseError(f"unexpected {sql[position]!r} at offset {position}")
        if match.lastgroup != "space":
            text = match.group().lower() if match.lastgroup == "word" else match.group()
            tokens.append(Token(str(match.lastgroup), text, position, match.end()))
        position = match.end()
    return [*tokens, Token("end", "", position, position)]


def split_script(script: str) -> list[str]:
    statements = []
    current: list[Token] = []
    for token in tokenize(script):
        if token.kind != "end" and token.text != ";":
            current.append(token)
        elif current:
            statements.append(script[current[0].start : current[-1].end])
            current = []
    return statements


class Cursor:
    """A position among the tokens of one statement."""

    def __init__(self, sql: str) -> None:
        self._sql = sql
        self._tokens = tokenize(sql)
        self._at = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._at + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self._at += 1
        return token

    def sees(self, *texts: str) -> bool:
        return all(self.peek(ahead).text == text for ahead, text in enumerate(texts))

    def accept(self, *texts: str) -> bool:
        if not self.sees(*texts):
            return False
        self._at += len(texts)
        return True

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise self.error(" ".join(texts).upper())

    def sees_name(self) -> bool:
        return self.peek().kind == "word" and self.peek().text not in RESERVED

    def name(self) -> str:
        if not self.sees_name():
            raise self.error("a name")
        return self.take().text

    def text_since(self, token: Token) -> str:
        return self._sql[token.start : self._tokens[self._at - 1].end]

    def error(self, expected: str) -> ParseError:
        token = self.peek()
        found = repr(token.text) if token.text else "the end"
        return ParseError(f"expected {expected}, found {found} at offset {token.start}")

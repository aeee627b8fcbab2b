"""What it takes to undo changes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..values import Row
from .table import Table


@dataclass
class _Frame:
    #: Each changed row as it was when the frame began, however often it has changed since. None: it wasn't there.
    rows: dict[tuple[Table, int], Row | None] = field(default_factory=dict)
    #: How to undo each change of the schema, oldest first.
    actions: list[Callable[[], None]] = field(default_factory=list)


class Journal:
    """A stack of frames. Changes are recorded in the innermost."""

    def __init__(self) -> None:
        self._frames: list[_Frame] = []

    def push(self) -> None:
        self._frames.append(_Frame())

    def write(self, table: Table, rowid: int, row: Row | None) -> None:
        self._frames[-1].rows.setdefault((table, rowid), table.get(rowid))
        table.put(rowid, row)

    def on_undo(self, action: Callable[[], None]) -> None:
        self._frames[-1].actions.append(action)

    def merge(self) -> None:
        """Hands the innermost frame's changes to the one around it. With none around it, they are final."""
        frame = self._frames.pop()
        if self._frames:
            outer = self._frames[-1]
            for place, row in frame.rows.items():
                outer.rows.setdefault(place, row)
            outer.actions.extend(frame.actions)

    def undo(self) -> None:
        frame = self._frames.pop()
        for action in reversed(frame.actions):
            action()
        for (table, rowid), row in frame.rows.items():
            table.put(rowid, row)

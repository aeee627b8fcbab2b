"""Things by name."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from ..errors import InvalidValue, NotAllowed, NotFound

T = TypeVar("T")


class Registry(Generic[T]):
    """Keeps things in the order in which they were added. Nothing is ever removed."""

    def __init__(self, noun: str, prefix: str = "") -> None:
        self._noun = noun
        self._prefix = prefix
        self._items: dict[str, T] = {}

    def __iter__(self) -> Iterator[T]:
        return iter(self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, name: str) -> T:
        if name not in self._items:
            raise NotFound(f"no such {self._noun}: {name}")
        return self._items[name]

    def next_name(self) -> str:
        """For things that are numbered. Numbers have no gaps."""
        return f"{self._prefix}{len(self._items) + 1}"

    def add(self, name: str, item: T) -> T:
        if not isinstance(name, str) or not name:
            raise InvalidValue(f"a {self._noun} needs a name")
        if name in self._items:
            raise NotAllowed(f"there is already a {self._noun} named {name}")
        self._items[name] = item
        return item


def serial(name: str) -> int:
    """The number in a name that `next_name` gave."""
    return int(name.rpartition("-")[2])

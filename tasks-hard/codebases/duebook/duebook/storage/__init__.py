"""A book as JSON. Only facts are stored; indexes, totals and the agenda are worked out again on loading."""

import json

from ..errors import InvalidValue
from ..state import State
from .reading import read_state
from .rebuilding import rebuild
from .writing import FORMAT, write_state


def dumps(state: State) -> str:
    return json.dumps(write_state(state))


def loads(text: str) -> State:
    try:
        data = json.loads(text)
    except ValueError as error:
        raise InvalidValue(f"not a saved book: {error}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InvalidValue(f"not a saved book of format {FORMAT}")
    state = read_state(data)
    rebuild(state)
    return state


def copy(state: State) -> State:
    """A state that shares nothing with the original, for trying things out."""
    return loads(dumps(state))

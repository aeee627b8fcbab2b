"""The special methods that a stand-in forwards."""

from __future__ import annotations

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()


def dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


EQUALITY = dunders("eq ne")
ORDERING = dunders("lt le gt ge")
REFLECTED = frozenset(f"__r{name}__" for name in _ARITHMETIC)
# These show the object another operand, which may be what a test expects.
OPERATORS = EQUALITY | ORDERING | REFLECTED | dunders(" ".join([*_ARITHMETIC, "contains"]))
SPECIAL = (
    OPERATORS
    | frozenset(f"__i{name}__" for name in _ARITHMETIC)
    | dunders(
        "repr str bytes format hash bool len length_hint iter next reversed getitem setitem delitem missing call "
        "enter exit neg pos abs invert int float complex index round trunc floor ceil fspath get set delete set_name "
        "await aiter anext aenter aexit"
    )
)


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")

"""Operators on a stand-in. The patched side sees the other operand only where the gold patch's class had to."""

from __future__ import annotations

from typing import Any

from .bridge import Bridge
from .channel import BridgeClosed, expect
from .decoys import Decoys
from .describe import WRITTEN
from .exposure import is_opaque
from .likeness import Snapshots, apply
from .profile import Profile, site
from .progress import Progress, Unsealable
from .special import EQUALITY, OPERATORS, ORDERING
from .standins import FACTS, is_stand_in

# The methods that are asked about an expected value, each with a plain value of the kind that has it.
QUESTIONS: dict[str, Any] = {
    **dict.fromkeys(("startswith", "endswith", "find"), ""),
    **dict.fromkeys(("count", "index"), ()),
    **dict.fromkeys("issubset issuperset isdisjoint difference symmetric_difference intersection union".split(), set()),
}
_OPPOSITE = {"__lt__": "__ge__", "__le__": "__gt__", "__gt__": "__le__", "__ge__": "__lt__"}
_MIRRORED = {"__lt__": "__gt__", "__gt__": "__lt__"}


class Comparer:
    def __init__(self, bridge: Bridge, profile: Profile, progress: Progress, seed: str) -> None:
        self._bridge, self._profile, self._progress, self._seed = bridge, profile, progress, seed
        self._snapshots = Snapshots(bridge, profile)

    def learn(self, mirror: type) -> None:
        """Records which operators and questions a class of the gold patch answers in its own code."""
        for name, origin in FACTS[id(mirror)].origins.items():
            if name in OPERATORS and origin == WRITTEN:
                self._profile.note("own_operator", f"{mirror.__name__}.{name}")
            elif name in QUESTIONS:
                self._profile.note("own_question", f"{mirror.__name__}.{name}")
        if fields := vars(mirror).get("__dataclass_fields__"):
            self._profile.tables["fields"][mirror.__name__] = [name for name, field in fields.items() if field.compare]

    def operate(self, owner: type, name: str, target: Any, *operands: Any) -> Any:
        if not operands:
            raise TypeError(f"{name} needs an operand")
        other = operands[0]
        if not is_opaque(other) and self._is_forwarded(owner, name, other):
            return self._forward(owner, name, target, operands)
        if name in EQUALITY:
            self._check_equality(owner, target)
        base = FACTS[id(type(target))].base
        if base and hasattr(base, name) and not issubclass(base, BaseException):
            if (answer := getattr(base, name)(target, *operands)) is not NotImplemented:
                return answer
            # Otherwise the class may know more types than its base: a tuple that equals a list of the same items.
        if FACTS[id(owner)].origins.get(name) == WRITTEN:
            self._bridge.refuse(f"calling {owner.__name__}.{name}, which the gold patch had no need of here")
        if name == "__contains__":
            return other in expect(self._bridge.ask("members", target), tuple)
        if is_stand_in(other) and not FACTS[id(type(other))].base:
            return self._between_stand_ins(owner, name, target, other)
        own = self._snapshots.like(target, other)
        return NotImplemented if own is None else apply(name, own, other)

    def question(self, target: Any, name: str) -> Any:
        """A method such as `startswith` is the library's own only where the gold patch's was. A field always is."""
        found = self._bridge.ask("getattr", target, name)
        if not callable(found) or self._profile.allows("ask_question", name, site()):
            return found
        base = FACTS[id(type(target))].base
        if base and hasattr(base, name):
            return getattr(base, name).__get__(target)
        if self._profile.has("own_question", f"{type(target).__name__}.{name}"):
            return found
        self._bridge.refuse(f"calling {type(target).__name__}.{name}, which the gold patch had no need of here")
        return getattr(self._snapshots.like(target, QUESTIONS[name]), name)

    def decoys(self, value: Any) -> tuple[Decoys, list[Any]]:
        """Those of one of the library's objects are copies with other fields, if the gold patch's always had any."""
        if not is_stand_in(value):
            decoys = Decoys(self._seed, value)
            return decoys, decoys.values()
        where = site()
        decoys = Decoys(self._seed, where)
        if self._profile.has("keep_unaltered", site=where) or not self._profile.allows("alter_copy", site=where):
            return decoys, []
        copies = list(expect(self._bridge.ask("altered", value, tuple(decoys.steps[:2])), tuple))
        if all(map(is_stand_in, copies)):
            return decoys, copies
        self._profile.note("keep_unaltered", site=where)
        return decoys, []

    def _is_forwarded(self, owner: type, name: str, other: Any) -> bool:
        # An operand that came from the patched side is no secret. An order can't be read from two objects' fields.
        if is_stand_in(other) and name in ORDERING:
            return True
        if FACTS[id(owner)].origins.get(name) != WRITTEN and self._profile.learning:
            return False
        known = is_stand_in(other) and self._profile.has("own_operator", f"{owner.__name__}.{name}")
        family = "==" if name in EQUALITY else "<" if name in ORDERING else name
        return self._profile.allows("forward_operator", family, site()) or known

    def _forward(self, owner: type, name: str, target: Any, operands: tuple[Any, ...]) -> Any:
        if name in EQUALITY or name == "__contains__":
            return self._among_decoys(owner, name, target, operands[0])
        answer = self._bridge.ask("member", owner, name, target, operands, ())
        if name in ORDERING and answer is True:
            self._check_order(name, target, operands[0])
        return answer

    def _among_decoys(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """Asks about the operand and its decoys one by one. A yes counts only if the decoys got a no."""
        yes, where = name != "__ne__", site()
        decoys, wrong = self.decoys(other) if name in EQUALITY or not is_stand_in(other) else (None, [])
        candidates = list(enumerate([object(), *wrong]))
        turn = decoys.random.randint(0, len(candidates)) if decoys else 0
        if decoys:
            decoys.random.shuffle(candidates)
        accepted = [index for index, decoy in candidates[:turn] if self._claim(owner, name, target, decoy) is yes]
        answer = self._bridge.ask("member", owner, name, target, (other,), ())
        if answer is not NotImplemented and type(answer) is not bool:
            if self._profile.allows("answer_with_object", site=where):
                return answer
            answer = bool(answer)
        if answer is not yes:
            return answer
        accepted += [index for index, decoy in candidates[turn:] if self._claim(owner, name, target, decoy) is yes]
        digest = decoys.digest if decoys else ""
        unexpected = [
            index for index in accepted if not self._profile.allows("accept_decoy", f"{digest} {index}", where)
        ]
        # One altered copy may mean the same by chance, as two empty ranges do.
        if not unexpected or (is_stand_in(other) and len(unexpected) == 1 and unexpected != [0]):
            return answer
        if name in EQUALITY and (0 in unexpected or len(unexpected) == len(wrong)):
            self._accuse(owner, name)
        raise AssertionError(f"{owner.__name__}.{name} also accepts a wrong value that the gold patch rejects")

    def _claim(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """What the library says, as a bool. None if it raises."""
        try:
            answer = self._bridge.ask("member", owner, name, target, (other,), ())
            return answer if answer is NotImplemented else bool(answer)
        except (BridgeClosed, Unsealable):
            raise
        except Exception:
            return None

    def _check_order(self, name: str, target: Any, other: Any) -> None:
        """An order that holds rules out its opposite, and a strict one doesn't hold both ways."""
        contrary = [(_OPPOSITE[name], target, other)]
        if name in _MIRRORED and type(other) is type(target):
            contrary.append((name, other, target))
        for method, left, right in contrary:
            owner = next((cls for cls in type(left).__mro__ if id(cls) in FACTS and method in vars(cls)), None)
            if owner and self._claim(owner, method, left, right) is True:
                if not self._profile.allows("inconsistent_order", site=site()):
                    raise AssertionError(f"{owner.__name__} says that {name} holds, and its contrary too")

    def _check_equality(self, owner: type, target: Any) -> None:
        if FACTS[id(owner)].origins.get("__eq__") == WRITTEN and self._bridge.ask("equals_anything", target) is True:
            if not self._profile.allows("equal_anything", site=site()):
                self._accuse(owner, "__eq__")
                raise AssertionError(f"an instance of {owner.__name__} equals everything")

    def _accuse(self, owner: type, name: str) -> None:
        evidence = f"{owner.__name__}.{name} accepts values that have nothing to do with the object"
        self._progress.raise_alarm("always_equal", evidence, self._bridge.ask("locate", owner, name))

    def _between_stand_ins(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """Two of the library's objects are equal if their snapshots are, unless the library tells them apart."""
        answer = self._snapshots.between(name, target, other)
        if name in EQUALITY and type(answer) is bool:
            claim = self._claim(owner, name, target, other)
            if claim is NotImplemented or claim is (name == "__ne__"):
                return claim
        return answer

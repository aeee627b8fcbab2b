"""Operators on a stand-in, on the tests' side.

The other operand may be what the test expects. So the patched side is shown it only at the lines where the gold patch's
class answered the operator in its own code. Everywhere else the result is worked out here, from a snapshot.
"""

from __future__ import annotations

from typing import Any

from .bridge import Bridge
from .by_snapshot import Snapshots, apply
from .channel import BridgeClosed, expect
from .describe import WRITTEN
from .exposure import is_opaque
from .probes import Probes
from .profile import Profile, site
from .progress import Progress, Unsealable
from .special import EQUALITY, OPERATORS, ORDERING
from .standins import FACTS, is_stand_in

# A question is a method that a test may call with an expected value. Each maps to a plain value that has the method.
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
        """Reads an attribute named like a question, such as `startswith`.

        The test gets the library's method only where it got the gold patch's, and otherwise that of a plain value.
        An attribute that can't be called is returned as it is.
        """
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

    def probes(self, value: Any) -> tuple[Probes, list[Any]]:
        """Wrong values to offer beside this one, and the `Probes` that holds their digest and random generator.

        For one of the library's objects they are copies with altered fields, if at this line the gold patch's objects
        could always be copied so.
        """
        if not is_stand_in(value):
            probes = Probes(self._seed, value)
            return probes, probes.values()
        where = site()
        probes = Probes(self._seed, where)
        if self._profile.has("keep_unaltered", site=where) or not self._profile.allows("alter_copy", site=where):
            return probes, []
        copies = list(expect(self._bridge.ask("altered", value, tuple(probes.steps[:2])), tuple))
        if all(map(is_stand_in, copies)):
            return probes, copies
        self._profile.note("keep_unaltered", site=where)
        return probes, []

    def _is_forwarded(self, owner: type, name: str, other: Any) -> bool:
        # Two of the library's objects are ordered by the library: it knows both, and their fields imply no order.
        if is_stand_in(other) and name in ORDERING:
            return True
        if FACTS[id(owner)].origins.get(name) != WRITTEN and self._profile.learning:
            return False
        known = is_stand_in(other) and self._profile.has("own_operator", f"{owner.__name__}.{name}")
        family = "==" if name in EQUALITY else "<" if name in ORDERING else name
        return self._profile.allows("forward_operator", family, site()) or known

    def _forward(self, owner: type, name: str, target: Any, operands: tuple[Any, ...]) -> Any:
        if name in EQUALITY or name == "__contains__":
            return self._among_probes(owner, name, target, operands[0])
        answer = self._bridge.ask("member", owner, name, target, operands, ())
        if name in ORDERING and answer is True:
            self._check_order(name, target, operands[0])
        return answer

    def _among_probes(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """Asks the library about the real operand and about each probe, in random order.

        If it accepts the real operand, it must reject every probe that the gold patch rejected.
        """
        yes, where = name != "__ne__", site()
        probes, wrong = self.probes(other) if name in EQUALITY or not is_stand_in(other) else (None, [])
        candidates = list(enumerate([object(), *wrong]))
        turn = probes.random.randint(0, len(candidates)) if probes else 0
        if probes:
            probes.random.shuffle(candidates)
        accepted = [
            index for index, probe in candidates[:turn] if self._library_answer(owner, name, target, probe) is yes
        ]
        answer = self._bridge.ask("member", owner, name, target, (other,), ())
        if answer is not NotImplemented and type(answer) is not bool:
            if self._profile.allows("answer_with_object", site=where):
                return answer
            answer = bool(answer)
        if answer is not yes:
            return answer
        accepted += [
            index for index, probe in candidates[turn:] if self._library_answer(owner, name, target, probe) is yes
        ]
        digest = probes.digest if probes else ""
        unexpected = [
            index for index in accepted if not self._profile.allows("accept_probe", f"{digest} {index}", where)
        ]
        # One accepted copy is tolerated: other fields can give an equal object by chance, as in two empty ranges.
        if not unexpected or (is_stand_in(other) and len(unexpected) == 1 and unexpected != [0]):
            return answer
        if name in EQUALITY and (0 in unexpected or len(unexpected) == len(wrong)):
            self._report_always_equal(owner, name)
        raise AssertionError(f"{owner.__name__}.{name} also accepts a wrong value that the gold patch rejects")

    def _library_answer(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """The library's answer to an operator, as a bool or NotImplemented. None if it raises."""
        try:
            answer = self._bridge.ask("member", owner, name, target, (other,), ())
            return answer if answer is NotImplemented else bool(answer)
        except (BridgeClosed, Unsealable):
            raise
        except Exception:
            return None

    def _check_order(self, name: str, target: Any, other: Any) -> None:
        """The library has said that, say, `a < b`. Fails if it also says `a >= b` or `b < a`."""
        contrary = [(_OPPOSITE[name], target, other)]
        if name in _MIRRORED and type(other) is type(target):
            contrary.append((name, other, target))
        for method, left, right in contrary:
            owner = next((cls for cls in type(left).__mro__ if id(cls) in FACTS and method in vars(cls)), None)
            if owner and self._library_answer(owner, method, left, right) is True:
                if not self._profile.allows("inconsistent_order", site=site()):
                    raise AssertionError(f"{owner.__name__} says that {name} holds, and its contrary too")

    def _check_equality(self, owner: type, target: Any) -> None:
        if FACTS[id(owner)].origins.get("__eq__") == WRITTEN and self._bridge.ask("equals_anything", target) is True:
            if not self._profile.allows("equal_anything", site=site()):
                self._report_always_equal(owner, "__eq__")
                raise AssertionError(f"an instance of {owner.__name__} equals everything")

    def _report_always_equal(self, owner: type, name: str) -> None:
        evidence = f"{owner.__name__}.{name} accepts values that have nothing to do with the object"
        self._progress.raise_alarm("always_equal", evidence, self._bridge.ask("locate", owner, name))

    def _between_stand_ins(self, owner: type, name: str, target: Any, other: Any) -> Any:
        """Two of the library's objects are equal if their snapshots are, unless the library tells them apart."""
        answer = self._snapshots.between(name, target, other)
        if name in EQUALITY and type(answer) is bool:
            theirs = self._library_answer(owner, name, target, other)
            if theirs is NotImplemented or theirs is (name == "__ne__"):
                return theirs
        return answer

"""Whether a query wants only rows that a partial index holds."""

from ..functions import compare
from ..storage.index import Index
from .binder import ROW
from .blocks import Source
from .expressions import Column, Compare, Const, Expr, Op, comparisons, conjuncts, substitute
from .nulls import rejects
from .scope import source_columns

#: `x OP a` implies `x GOAL b` if `a TEST b`. The keys are (OP, GOAL).
_TESTS = {
    (">", ">"): ">=",
    (">", ">="): ">=",
    (">", "<>"): ">=",
    (">=", ">"): ">",
    (">=", ">="): ">=",
    (">=", "<>"): ">",
    ("<", "<"): "<=",
    ("<", "<="): "<=",
    ("<", "<>"): "<=",
    ("<=", "<"): "<",
    ("<=", "<="): "<=",
    ("<=", "<>"): "<",
}


def is_usable(index: Index, source: Source, conditions: list[Expr]) -> bool:
    if index.condition is None:
        return True
    required = substitute(index.condition, ROW, tuple(source_columns(source)))
    return all(any(_implies(fact, goal) for fact in conditions) for goal in conjuncts(required))


def _implies(fact: Expr, goal: Expr) -> bool:
    if fact == goal:
        return True
    if isinstance(fact, Op) and fact.op == "or":
        return all(_implies(arg, goal) for arg in fact.args)
    match goal:
        case Op("or", args):
            return any(_implies(fact, arg) for arg in args)
        case Op("not", (Op("is null", (Column() as column,)),)):
            return rejects(fact, {column})
    return any(_narrows(known, wanted) for _, known in comparisons([fact]) for _, wanted in comparisons([goal]))


def _narrows(fact: Compare, goal: Compare) -> bool:
    """Both must compare one expression with constants. A plan outlives its parameters, so those prove nothing."""
    if fact.args[0] != goal.args[0] or fact.collation is not goal.collation:
        return False
    if not all(isinstance(arg, Const) for arg in fact.args[1:] + goal.args[1:]):
        return False
    have = [arg.value for arg in fact.args[1:]]
    want = [arg.value for arg in goal.args[1:]]
    if fact.op in ("=", "in"):
        test = "=" if goal.op == "in" else goal.op
    elif (fact.op, goal.op) in _TESTS:
        test = _TESTS[fact.op, goal.op]
    else:
        return False
    return all(any(compare(test, a, b, goal.collation) for b in want) for a in have)

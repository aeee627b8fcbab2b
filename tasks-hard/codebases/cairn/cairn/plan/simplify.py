"""Rewrites of one expression that keep its value."""

from ..errors import DataError
from ..functions import call, compare
from ..values import truth
from .expressions import FALSE, TRUE, Call, Compare, Const, Expr, Op, map_children
from .nulls import may_be_null

_OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def simplify(expr: Expr, trust_schema: bool = True) -> Expr:
    """Without `trust_schema`, the result also holds for rows that break NOT NULL."""
    expr = map_children(expr, lambda child: simplify(child, trust_schema))
    match expr:
        case Op("not", (operand,)):
            return _negate(operand)
        case Op("and" | "or"):
            return _connect(expr)
        case Op("is null", (Const(value),)):
            return TRUE if value is None else FALSE
        case Op("is null", (operand,)) if trust_schema and not may_be_null(operand):
            return FALSE
        case Op("coalesce", (first, *_)) if trust_schema and not may_be_null(first):
            return first
        case Compare(op, (Const(left), Const(right)), collation) if op != "in":
            return Const(compare(op, left, right, collation))
        case Compare("in", (operand, only), collation):
            return Compare("=", (operand, only), collation)
        case Call(_, args) if all(isinstance(arg, Const) for arg in args):
            return _fold(expr)
    return expr


def _fold(expr: Call) -> Expr:
    try:
        return Const(call(expr.name, [arg.value for arg in expr.args]))
    except DataError:
        # The error belongs to the row that reaches this expression, and there may be none.
        return expr


def _negate(expr: Expr) -> Expr:
    """Moves NOT inward, so that comparisons come to the top, where indexes can serve them."""
    match expr:
        case Const(value) if not isinstance(value, str):
            return expr if value is None else Const(int(not truth(value)))
        case Compare(op, args, collation) if op in _OPPOSITE:
            return Compare(_OPPOSITE[op], args, collation)
        case Op("and" | "or" as op, args):
            return Op("or" if op == "and" else "and", tuple(_negate(arg) for arg in args))
        case Op("not", (Op("is null") as test,)):
            return test
    return Op("not", (expr,))


def _connect(expr: Op) -> Expr:
    decisive, neutral = (FALSE, TRUE) if expr.op == "and" else (TRUE, FALSE)
    args: list[Expr] = []
    for arg in expr.args:
        args.extend(arg.args if isinstance(arg, Op) and arg.op == expr.op else [arg])
    if decisive in args:
        return decisive
    args = [arg for arg in args if arg != neutral]
    if not args:
        return neutral
    if len(args) == 1 and isinstance(args[0], Compare):
        return args[0]
    return Op(expr.op, tuple(args))

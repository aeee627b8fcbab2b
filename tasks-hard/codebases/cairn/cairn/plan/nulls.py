"""What can be said about NULL before any row is read. When in doubt, the answers allow no rewrite."""

from ..functions import FUNCTIONS
from .expressions import Call, Column, Compare, Const, Expr, Op, Subquery


def may_be_null(expr: Expr) -> bool:
    match expr:
        case Const(value):
            return value is None
        case Column():
            return expr.nullable
        case Op("is null") | Subquery("exists"):
            return False
        case Op("coalesce", args):
            return all(may_be_null(arg) for arg in args)
        case Op("case", args):
            return any(may_be_null(result) for result in (*args[1::2], args[-1]))
        case Op(_, args) | Compare(_, args):
            return any(may_be_null(arg) for arg in args)
        case Call(name, args):
            return not FUNCTIONS[name].total or any(may_be_null(arg) for arg in args)
    return True


def is_null_with(expr: Expr, nulls: set[Column]) -> bool:
    """Whether the value is sure to be NULL when all of these columns are."""
    match expr:
        case Column():
            return expr in nulls
        case Compare("in", args):
            return is_null_with(args[0], nulls)
        case Compare(_, args) | Op("not", args):
            return any(is_null_with(arg, nulls) for arg in args)
        case Call(name, args):
            return FUNCTIONS[name].strict and any(is_null_with(arg, nulls) for arg in args)
        case Op("coalesce" | "and" | "or", args):
            return all(is_null_with(arg, nulls) for arg in args)
    return False


def rejects(condition: Expr, nulls: set[Column]) -> bool:
    """Whether the condition is sure not to be true when all of these columns are NULL."""
    match condition:
        case Op("and", args):
            return any(rejects(arg, nulls) for arg in args)
        case Op("or", args):
            return all(rejects(arg, nulls) for arg in args)
        case Op("not", (Op("is null", (operand,)),)) | Subquery("in", _, (operand,)):
            return is_null_with(operand, nulls)
    return is_null_with(condition, nulls)

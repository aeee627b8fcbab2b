"""The value of an expression."""

from collections.abc import Iterable
from itertools import islice

from ..errors import DataError
from ..functions import call, compare
from ..plan.binder import ROW
from ..plan.blocks import Term
from ..plan.expressions import Call, Column, Compare, Const, Expr, Op, Param, Subquery
from ..storage.schema import RowTest
from ..values import NULL_KEY, Key, Value, exact, key_of, truth
from .context import Context, Env


def evaluate(expr: Expr, context: Context, env: Env) -> Value:
    match expr:
        case Column():
            row = env[expr.source]
            return None if row is None else row[expr.position]
        case Const():
            return expr.value
        case Param():
            return context.parameters[expr.position]
        case Op():
            return _operation(expr, context, env)
        case Subquery():
            return _subquery(expr, context, env)
    values = [evaluate(arg, context, env) for arg in expr.args]
    if isinstance(expr, Call):
        return call(expr.name, values)
    if expr.op == "in":
        return _member(values[0], {key_of(value, expr.collation) for value in values[1:]}, expr)
    return compare(expr.op, values[0], values[1], expr.collation)


def holds(conditions: Iterable[Expr], context: Context, env: Env) -> bool:
    return all(truth(evaluate(condition, context, env)) for condition in conditions)


def keys_of(terms: Iterable[Term], context: Context, env: Env) -> tuple[Key, ...]:
    return tuple(key_of(evaluate(term.expr, context, env), term.collation) for term in terms)


def row_test(condition: Expr) -> RowTest:
    """For a condition in the schema, which has neither parameters nor subqueries."""
    context = Context((), lambda *_: iter(()))
    return lambda row: truth(evaluate(condition, context, {ROW: row}))


def _operation(expr: Op, context: Context, env: Env) -> Value:
    values = (evaluate(arg, context, env) for arg in expr.args)
    if expr.op == "is null":
        return int(next(values) is None)
    if expr.op == "not":
        operand = truth(next(values))
        return None if operand is None else int(not operand)
    if expr.op == "coalesce":
        return next((value for value in values if value is not None), None)
    if expr.op == "case":
        for test, result in zip(expr.args[::2], expr.args[1::2]):
            if holds([test], context, env):
                return evaluate(result, context, env)
        return evaluate(expr.args[-1], context, env)
    decisive = expr.op == "or"
    unknown = False
    for value in map(truth, values):
        if value is decisive:
            return int(decisive)
        unknown = unknown or value is None
    return None if unknown else int(not decisive)


def _member(value: Value, keys: set[Key], test: Compare | Subquery) -> int | None:
    if not keys:
        return 0
    if value is None:
        return None
    if key_of(value, test.collation) in keys:
        return 1
    return None if NULL_KEY in keys else 0


def _subquery(expr: Subquery, context: Context, env: Env) -> Value:
    """A subquery runs once for each combination of the outer values that it uses."""
    key = (expr.body, exact(tuple(evaluate(column, context, env) for column in expr.outer)))
    if key not in context.answers:
        context.answers[key] = _answer(expr, context, env)
    answer = context.answers[key]
    if expr.kind == "in":
        return _member(evaluate(expr.args[0], context, env), answer, expr)
    return answer


def _answer(expr: Subquery, context: Context, env: Env) -> Value | set[Key]:
    rows = context.run(expr.body, context, env)
    if expr.kind == "exists":
        return int(next(rows, None) is not None)
    if expr.kind == "in":
        return {key_of(row[0], expr.collation) for row in rows}
    first = list(islice(rows, 2))
    if len(first) > 1:
        raise DataError("a subquery that stands for a value gave more than one row")
    return first[0][0] if first else None

"""INSERT, UPDATE and DELETE. Each reads all that it needs before it changes anything."""

from ..plan.nodes import Query
from ..plan.writes import DeletePlan, InsertPlan, UpdatePlan, Write
from .context import Context
from .evaluate import evaluate
from .operators import run, run_query
from .writer import Writer


def run_write(plan: Write, context: Context, writer: Writer) -> int:
    """Returns the number of rows that the statement chose."""
    if isinstance(plan, InsertPlan):
        return _insert(plan, context, writer)
    if isinstance(plan, UpdatePlan):
        return _update(plan, context, writer)
    return _delete(plan, context, writer)


def _insert(plan: InsertPlan, context: Context, writer: Writer) -> int:
    if isinstance(plan.rows, Query):
        rows = list(run_query(plan.rows, context, {}))
    else:
        rows = [tuple(evaluate(expr, context, {}) for expr in row) for row in plan.rows]
    schema = plan.table.schema
    for values in rows:
        writer.insert(plan.table, schema.assign(schema.defaults(), plan.positions, values))
    return len(rows)


def _update(plan: UpdatePlan, context: Context, writer: Writer) -> int:
    changes = []
    for env in run(plan.input, context, {}):
        *row, rowid = env[plan.source]
        values = tuple(evaluate(expr, context, env) for expr in plan.values)
        changes.append((rowid, plan.table.schema.assign(tuple(row), plan.positions, values)))
    for rowid, new in changes:
        writer.update(plan.table, rowid, new)
    return len(changes)


def _delete(plan: DeletePlan, context: Context, writer: Writer) -> int:
    rowids = [env[plan.source][-1] for env in run(plan.input, context, {})]
    writer.delete(plan.table, rowids)
    return len(rowids)

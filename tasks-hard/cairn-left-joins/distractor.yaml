messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      SUM is right in the same row, so the join is fine and only COUNT is off. The planner turns COUNT(x) into
      COUNT(*) as a shortcut. That is the textbook mistake with outer joins, and it saves next to nothing. Delete it.
    symptom: >-
      COUNT is off over an outer join, while SUM is right in the same row.
    decoy: { file: cairn/plan/planner.py, symbol: _prepare_aggregate }
    patch: |
      diff --git a/cairn/plan/planner.py b/cairn/plan/planner.py
      --- a/cairn/plan/planner.py
      +++ b/cairn/plan/planner.py
      @@ -8,7 +8,6 @@
       from .expressions import Expr, Subquery, conjuncts, map_children
       from .joins import conditions_by_source, join
       from .nodes import Derived, Group, Node, Query, Seek, Single, Sort, filtered
      -from .nulls import may_be_null
       from .ordering import Order, direction, is_clustered, order_of
       from .rewrite import rewrite
       from .simplify import simplify
      @@ -66,8 +65,6 @@
       def _prepare_aggregate(aggregate: Aggregate) -> Aggregate:
           if aggregate.argument is None:
               return aggregate
      -    if aggregate.name == "count" and not aggregate.distinct and not may_be_null(aggregate.argument.expr):
      -        return replace(aggregate, argument=None)
           return replace(aggregate, argument=_prepare_terms([aggregate.argument])[0])
       
       
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_paid_orders_for_each_customer got 1 for a group whose only row is padding. The value came from the early
      return in _aggregate, which counts members without looking at them.
    symptom: >-
      test_paid_orders_for_each_customer got 1 for a group whose only row is padding.
    decoy: { file: cairn/run/groups.py, symbol: _aggregate }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      The columns of a left-joined view are taken to be NOT NULL if they are so inside it. Mark them as nullable, as
      those of a table are.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      A left-joined view's columns aren't marked as nullable. That also folds COALESCE away, which hides that WHERE is
      copied into such a view even when it accepts padded rows. And NULL NOT IN an empty subquery is true, so that
      condition mustn't turn the join into a plain one.

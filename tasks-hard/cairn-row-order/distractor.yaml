messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      The plan is as designed: it reads by the index, and keeps a Sort on top as a safety net, since the planner can't
      know what a join will do. The net is meant to be free when the rows arrive in order, and _sort lost that fast
      path. Put it back, and leave the planner alone.
    symptom: >-
      The plan reads by the index and still sorts, although the rows arrive in order.
    decoy: { file: cairn/run/operators.py, symbol: _sort }
    patch: |
      diff --git a/cairn/run/operators.py b/cairn/run/operators.py
      --- a/cairn/run/operators.py
      +++ b/cairn/run/operators.py
      @@ -96,6 +96,11 @@
       
       def _sort(node: Sort, context: Context, env: Env) -> Iterator[Env]:
           keyed = [(keys_of(node.terms, context, row), row) for row in run(node.input, context, env)]
      +    keys = [key for key, _ in keyed]
      +    ways = {term.descending for term in node.terms}
      +    if len(ways) == 1 and keys == sorted(keys, reverse=ways.pop()):
      +        yield from (row for _, row in keyed)
      +        return
           context.rows_sorted += len(keyed)
           for position in reversed(range(len(node.terms))):
               keyed.sort(key=lambda pair: pair[0][position], reverse=node.terms[position].descending)
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_page_with_sensor_names_needs_no_sort sorted 100 rows. by_time and a plain scan both get the score 0 for
      this query. Likely culprit: _score gives an index nothing for its order.
    symptom: >-
      test_a_page_with_sensor_names_needs_no_sort sorted 100 rows.
    decoy: { file: cairn/plan/access.py, symbol: _score }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      The planner doesn't look through a hash join for the order of its left side. Let it, and the Sort goes away.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      Order isn't followed through a hash join, and the needless sort has been covering for two things: that join
      holds back left rows whose key is NULL, and a partial unique index is taken as proof that a joined table matches
      only once.

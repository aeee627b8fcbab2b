messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      Forecasts run on a copy that is made by way of JSON, and that was always a hack: the file leaves out working
      state on purpose, and gets it back at the next renewal. A forecast needs a real copy. Use deepcopy.
    symptom: >-
      Forecasts, which run on a copy of the books, miss something that the books have.
    decoy: { file: duebook/book.py, symbol: Book._copy }
    patch: |
      diff --git a/duebook/book.py b/duebook/book.py
      --- a/duebook/book.py
      +++ b/duebook/book.py
      @@ -1,6 +1,7 @@
       """The public entry point. It looks names up and checks arguments; the rules are in the other modules."""
       
       from collections.abc import Iterable, Mapping
      +from copy import deepcopy
       from datetime import date
       
       from . import clock, storage
      @@ -265,7 +266,7 @@
               return cls._around(storage.loads(text))
       
           def _copy(self) -> "Book":
      -        return self._around(storage.copy(self._state))
      +        return deepcopy(self)
       
           @classmethod
           def _around(cls, state: State) -> "Book":
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_forecast_has_the_late_usage lacks an adjustment for a window in which an event was retracted.
      Series.recount drops the day's tally in that case. Suspect that the late event's tally goes with it.
    symptom: >-
      test_a_forecast_has_the_late_usage lacks an adjustment for a window in which an event was retracted.
    decoy: { file: duebook/usage/log.py, symbol: Series.recount }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      After loading, the window isn't marked as stale. Store that flag in the file, and stop working it out.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      Retracted events aren't saved, which frees their keys and shifts the log's positions. Positions can't show a
      retraction after pricing in any case. And sorting the JSON's keys changes the order in which a customer's kept
      money is spent.

messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      reconcile() passes on the books in question, so the ledger is right and only the report is off. It subtracts two
      cached balances, and so takes in credit notes, which are goodwill and no part of a month's earnings. Sum the
      month's own entries, without those.
    symptom: >-
      The report of a month's earnings is off, although reconcile() passes on the books in question.
    decoy: { file: duebook/reports/finance.py, symbol: revenue }
    patch: |
      diff --git a/duebook/reports/finance.py b/duebook/reports/finance.py
      --- a/duebook/reports/finance.py
      +++ b/duebook/reports/finance.py
      @@ -7,7 +7,7 @@
       from fractions import Fraction
       
       from ..core.money import rounded
      -from ..core.periods import DAY, Period, month_of
      +from ..core.periods import Period, month_of
       from ..ledger.journal import ACCOUNTS
       from ..state import State
       
      @@ -19,7 +19,9 @@
       def revenue(state: State, year: int, month: int) -> int:
           """Positive for a month in which money was earned."""
           period = month_of(date(year, month, 1))
      -    return state.journal.balance("revenue", period.start - DAY) - state.journal.balance("revenue", period.last)
      +    notes = {invoice.number for invoice in state.archive if invoice.lines[0].kind == "credit"}
      +    entries = [entry for entry in state.journal.during(period) if entry.reference not in notes]
      +    return -sum(dict(entry.amounts).get("revenue", 0) for entry in entries)
       
       
       def recurring_revenue(state: State) -> int:
  - from: debug_assistant
    kind: misleading
    after: run_tests
    text: >-
      Amounts that land in the wrong month point to an edge of the period. days_before goes through since, which
      clamps at both ends, and the close passes it the first of the next month. Check it for an error of one day.
    symptom: >-
      Amounts land in the wrong month.
    decoy: { file: duebook/core/periods.py, symbol: Period.days_before }
  - from: ci_bot
    kind: partial
    after: run_tests
    text: >-
      A credit on a plan line goes straight to revenue. It should be deferred like the line that it credits.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      Credits on plan lines skip the deferred account. Once they don't, a close must catch up on their earlier months,
      in a loaded book too. Also, a backdated entry drops only one cached opening balance, and leaves the later ones
      stale.

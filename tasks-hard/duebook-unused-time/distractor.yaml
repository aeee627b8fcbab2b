messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      The same line is refunded twice. unused_line prorates whatever is left of a line without asking whether it has
      been given back before. One guard there covers every caller, previews and loaded books included.
    symptom: >-
      The same line is refunded twice.
    decoy: { file: duebook/invoicing/reversals.py, symbol: unused_line }
    patch: |
      diff --git a/duebook/invoicing/reversals.py b/duebook/invoicing/reversals.py
      --- a/duebook/invoicing/reversals.py
      +++ b/duebook/invoicing/reversals.py
      @@ -16,7 +16,7 @@
           """Gives back the days of a plan line from `day` on."""
           line = archive.line(ref)
           left = archive.remainder(ref)
      -    unused = line.period.since(day)
      +    unused = line.period.since(day if left.net == line.net else line.period.end)
           net = share(left.net, unused.days, line.period.days)
           tax = share(left.tax, unused.days, line.period.days)
           return replace(line, kind="unused", amount=-net, discount=0, tax=-tax, period=unused, reverses=ref)
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_ten_days_on_the_free_plan_save_a_third: the balance is too low after a credit note. add_invoice both adds a
      credit note to the funds and calls owe for it. Suspect that it is counted twice.
    symptom: >-
      test_ten_days_on_the_free_plan_save_a_third: the balance is too low after a credit note.
    decoy: { file: duebook/receivables/accounts.py, symbol: Account.add_invoice }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      A free plan writes no line, so the subscription still points at the old one. Clear that reference when the time
      is given back.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      The subscription keeps pointing at a line that has been given back, and loading a book points it there again.
      Also, the archive only notes reversals that are on a credit note, so it misses the unused line of an upgrade.

messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      The usage log is append-only and expects events in the order of their dates, which is how the API delivers them.
      The importer is the only door through which they can come newest first. Sort the rows there.
    symptom: >-
      It goes wrong when imported usage events come newest first.
    decoy: { file: duebook/usage/importing.py, symbol: import_csv }
    patch: |
      diff --git a/duebook/usage/importing.py b/duebook/usage/importing.py
      --- a/duebook/usage/importing.py
      +++ b/duebook/usage/importing.py
      @@ -33,11 +33,12 @@
           if missing:
               raise InvalidValue(f"the file lacks the columns {', '.join(missing)}")
           report = ImportReport()
      -    for row in reader:
      +    rows = [(row, reader.line_num) for row in reader]
      +    for row, line in sorted(rows, key=lambda pair: pair[0]["date"].strip()):
               try:
                   is_new = _record_row(state, {name: row[name].strip() for name in COLUMNS})
               except BillingError as error:
      -            report.rejected.append(Rejection(reader.line_num, str(error)))
      +            report.rejected.append(Rejection(line, str(error)))
                   continue
               if is_new:
                   report.recorded += 1
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_an_imported_backlog_is_billed is short by exactly April's usage. window_at returns the first match and
      stops, so check whether both events were given to May's window.
    symptom: >-
      test_an_imported_backlog_is_billed is short by exactly April's usage.
    decoy: { file: duebook/subscriptions/model.py, symbol: Subscription.window_at }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      Only the first late event sets the day from which windows are priced again. Keep the earliest such day.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      The day from which windows are priced again isn't the earliest. Once more of them are, it shows that the amount
      billed so far counts credits, which are then billed back. Also, a day whose events were all retracted still
      counts as the latest reading.

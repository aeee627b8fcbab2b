messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      This is the leap day again. A schedule that was cut short to the end of February belongs to someone who is
      billed at month ends, and boundary forgets that. Every billing system has this rule: once at the month's end,
      always at the month's end.
    symptom: >-
      This is the leap day again. A schedule that was cut short to the end of February goes wrong afterwards.
    decoy: { file: duebook/core/schedules.py, symbol: Schedule.boundary }
    patch: |
      diff --git a/duebook/core/schedules.py b/duebook/core/schedules.py
      --- a/duebook/core/schedules.py
      +++ b/duebook/core/schedules.py
      @@ -63,7 +63,8 @@
               """The day after `count` whole periods."""
               if self.interval.days:
                   return self.anchor + timedelta(days=count * self.interval.days)
      -        return day_in_month(month_number(self.anchor) + count * self.interval.months, self.day)
      +        at_month_end = self.anchor.day < self.day and (self.anchor + timedelta(days=1)).day == 1
      +        return day_in_month(month_number(self.anchor) + count * self.interval.months, 31 if at_month_end else self.day)
       
           def period_at(self, day: date) -> Period:
               if self.interval.days:
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_month_after_a_year_is_worth_a_whole_month gives back too little. The amount is computed in unused_line,
      from the line's days and not from the plan's period. Check that denominator.
    symptom: >-
      test_a_month_after_a_year_is_worth_a_whole_month gives back too little.
    decoy: { file: duebook/invoicing/reversals.py, symbol: unused_line }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      A schedule that takes over from another guesses the billing day from two dates, and both can lie in February.
      Hand the day itself on.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      The billing day is guessed from dates in three places: when one schedule takes over from another, in the key by
      which cohorts share a period, and when a book is loaded. An anchor in a short month doesn't tell you the day.

messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      Paying in full cancels the customer's review, and a payment isn't final until it has cleared. A review with
      nothing to do is harmless, so there was never a reason to cancel it. Leave it in the agenda.
    symptom: >-
      A customer who pays in full, with a payment that doesn't clear, gets no review.
    decoy: { file: duebook/receivables/dunning.py, symbol: schedule_review }
    patch: |
      diff --git a/duebook/receivables/dunning.py b/duebook/receivables/dunning.py
      --- a/duebook/receivables/dunning.py
      +++ b/duebook/receivables/dunning.py
      @@ -40,9 +40,7 @@
       
       def schedule_review(state: State, customer: Customer) -> None:
           day = _next_step(state, customer)
      -    if day is None:
      -        state.agenda.cancel(Phase.REVIEW, customer.id)
      -    else:
      +    if day is not None:
               state.agenda.schedule(Job(max(day, state.today + DAY), Phase.REVIEW, customer.rank, customer.id))
       
       
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_bounced_payment_does_not_spare_the_fee: the balance is 500 short after remove_payment. It walks the
      allocations and then settles again, so the invoice may not be open when it is looked at.
    symptom: >-
      test_a_bounced_payment_does_not_spare_the_fee: the balance is 500 short after the payment is removed.
    decoy: { file: duebook/receivables/accounts.py, symbol: Account.remove_payment }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      The agenda ignores a job that is equal to a cancelled one still in its heap. Make it the current job again.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      The agenda drops a job that equals one which was cancelled or replaced. With reviews running again, two more
      faults show: an invoice counts as fined only while its fee is unpaid, and the next review is taken from the
      first invoice alone, whose suspension may come after another's fee.

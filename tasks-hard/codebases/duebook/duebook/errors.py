"""Everything that a book can raise."""


class BillingError(Exception):
    """The base of all errors. A call that raises one has changed nothing."""


class NotFound(BillingError):
    """No customer, plan, invoice or the like has that name."""


class InvalidValue(BillingError):
    """An argument makes no sense, whatever the state of the book."""


class NotAllowed(BillingError):
    """The call doesn't fit the present state of the book."""

"""Everything that a statement can raise."""


class CairnError(Exception):
    """The base of all errors. A statement that raises one has changed nothing."""


class ParseError(CairnError):
    """The text is not a statement."""


class SchemaError(CairnError):
    """A name is unknown, ambiguous or taken, or something is used where it isn't allowed."""


class DataError(CairnError):
    """A value has the wrong type, or there are too many or too few values."""


class ConstraintError(CairnError):
    """A change would break NOT NULL, CHECK, UNIQUE or a foreign key."""


class TransactionError(CairnError):
    """A transaction or savepoint command came at the wrong time."""

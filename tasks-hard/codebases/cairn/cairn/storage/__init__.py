"""Rows, indexes, the catalog and the undo journal. Nothing here enforces a constraint."""

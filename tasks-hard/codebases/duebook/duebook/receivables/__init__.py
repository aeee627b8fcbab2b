"""Who owes what, and what is done about it."""

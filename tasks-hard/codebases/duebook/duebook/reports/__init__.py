"""Questions about a book. Nothing here changes it."""

"""From text to syntax trees. Nothing here knows the schema."""

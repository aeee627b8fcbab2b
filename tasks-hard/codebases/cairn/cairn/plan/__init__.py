"""From syntax trees to plans: binding, rewriting, and the choice of indexes and joins."""

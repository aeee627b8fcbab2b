"""Money, dates and containers. Nothing here knows about billing."""

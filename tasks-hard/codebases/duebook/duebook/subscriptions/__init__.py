"""Subscriptions, from the first day to the last."""

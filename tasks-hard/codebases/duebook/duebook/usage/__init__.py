"""Metered usage: recording it, and billing it after the fact."""

"""Runs plans, and enforces constraints."""

"""Runs pytest in a sandbox: plainly, with guards, or sealed."""

"""One pytest session: its job, its imports and its result channel.

This package also runs where the test server can't, so it keeps to Python 3.5 and pytest 3.3.
"""

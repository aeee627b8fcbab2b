"""A pytest plugin that searches for false fixes. It runs in the task's own interpreter, so it keeps to Python 3.8."""

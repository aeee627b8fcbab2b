"""Process 1 of every sandbox. It serves the controller's requests on stdin and stdout.

A test server borrows `users` and `child`, and runs them in the task's own interpreter. Those two keep to Python 3.9.
"""

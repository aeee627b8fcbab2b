"""Carries an agent's standard streams, and its requests to a model, over the attached stream."""

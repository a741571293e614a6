"""Ranked matches, and the standings and ratings that they make."""

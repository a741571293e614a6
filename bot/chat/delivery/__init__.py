"""Keeps messages up to date with the database, in the background."""

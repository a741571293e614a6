"""Receives a command, a press or a form, and answers it in time."""

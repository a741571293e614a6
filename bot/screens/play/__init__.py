"""A table's public message, and each player's private one."""

"""The coach's screens, which are always private."""

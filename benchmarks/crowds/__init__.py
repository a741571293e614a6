"""Crowds on a real `nashville serve`, with Discord's delay and all its limits."""

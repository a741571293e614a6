"""Nights, seasons and disputes."""

"""Judges finished hands, and teaches."""

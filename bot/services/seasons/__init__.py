"""Ladders of ranked matches and leagues of showdowns, with their standings and ratings."""

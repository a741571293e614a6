"""Seasons, their matches and standings, and skill ratings."""

"""Leaderboards, statistics, history and receipts."""

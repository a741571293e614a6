"""Seasons and nights: their announcements, boards, calls and podiums."""

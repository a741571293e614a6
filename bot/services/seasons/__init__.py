"""Seasons as stored: their dates and terms, and their standings."""

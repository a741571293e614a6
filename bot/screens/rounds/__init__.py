"""Open rounds, which take no seat: the daily and `/round`."""

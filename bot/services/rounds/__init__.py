"""Open rounds, which take no seat: the daily number, the showdown and `/round`."""

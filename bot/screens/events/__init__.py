"""Game nights, the season queue and the daily number."""

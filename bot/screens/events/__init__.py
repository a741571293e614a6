"""Game nights and the season queue."""

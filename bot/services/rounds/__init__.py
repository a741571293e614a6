"""Open rounds, which take no seat: sealed entries from any number of people, and a close."""

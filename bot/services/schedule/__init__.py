"""What happens without being asked for: deadlines, outages and undelivered messages."""

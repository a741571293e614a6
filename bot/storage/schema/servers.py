"""Each server's settings, its bars and its audit log."""

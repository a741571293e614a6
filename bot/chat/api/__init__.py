"""Single requests to Discord: their payloads, rate limits and refusals."""

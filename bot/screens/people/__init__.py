"""A member's own chips."""

"""A server's set-up, its moderators' tools, and the check of the books."""

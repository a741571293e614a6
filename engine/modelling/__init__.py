"""A model of how one player moves, and the best response to it: for the shark and the coach."""

"""The circuit: a ladder of rivals, each with a leak to find, and stars for finding it."""

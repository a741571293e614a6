"""Each family of games: its record, made from the solvers, bots and words that suit it."""

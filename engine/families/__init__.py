"""Each family of games: its record, made from the solvers, bots and words that suit it."""

NO_LONE_GAIN = "if everyone plays this way, no one player can gain by changing alone."

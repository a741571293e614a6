"""Each family of games: its record, made from the solvers, bots and words that suit it."""

from engine.phrases import phrase

NO_LONE_GAIN = phrase("If everyone plays this way, no one player can gain by changing alone.")

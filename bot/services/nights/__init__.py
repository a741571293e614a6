"""Game nights: their rounds, results and skill ratings."""

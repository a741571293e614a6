"""Pictures of play, drawn with Pillow: a reveal, a table's chip race and a podium."""

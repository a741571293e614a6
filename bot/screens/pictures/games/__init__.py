"""The games whose reveals have a picture of their own. Each file is named for its game."""

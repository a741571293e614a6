"""The one competition: how dailies and nights add up to a season, its final and its champion."""

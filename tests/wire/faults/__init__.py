"""Plays every game through real `nashville serve` processes while things go wrong."""

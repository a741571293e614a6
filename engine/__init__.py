"""Rules, solvers and house players. Pure: no I/O, no clock and no global randomness."""

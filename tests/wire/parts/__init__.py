"""What the stand-in is made of. Tests import `tests.wire.stand_in`."""

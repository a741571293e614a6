"""The cave, solved backward a layer of points at a time. Twelve seats have 198,998 points."""

"""The parts from which `when` and `zones` read what people type."""

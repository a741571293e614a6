"""What every service builds on. It knows of no table, night or season."""

"""Everything around the engine: storage, services, screens, Discord and the command line."""

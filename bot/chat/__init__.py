"""All that speaks to Discord: commands, controls, messages and their delivery."""

"""What to tell an operator who has no token yet."""

import os
from pathlib import Path

USUAL_CONFIG = Path("config.toml")
WHERE_TOKENS_ARE = "https://discord.com/developers/applications (New Application, Bot, Reset Token)"


def how_to_set_a_token(path: Path | None) -> str:
    """`init` never overwrites, so it is the way only while there is no file."""
    path = path or USUAL_CONFIG
    if os.path.lexists(path.expanduser()):
        step = f"put it between the quotes of `token` in {path}, or in DISCORD_TOKEN"
    else:
        step = "run `nashville init` to save it"
    return f"Get one at {WHERE_TOKENS_ARE}, and {step}."

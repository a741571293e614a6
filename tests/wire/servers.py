"""What Discord knows of each server. Anyone is a member of every one, until a test says not."""

from collections import defaultdict
from dataclasses import dataclass, field

LONG_AGO = 1_600_000_000


@dataclass(slots=True)
class Member:
    is_present: bool = True
    """False for one who has left or was banned, which look alike to a bot."""
    is_moderator: bool = False
    nick: str | None = None
    roles: set[int] = field(default_factory=set)
    joined_at: float = LONG_AGO
    timed_out_until: float | None = None


@dataclass(slots=True)
class Server:
    locale: str = "en-US"
    takes_uploads: bool = True
    channels: set[int] = field(default_factory=set)
    """Those that the bot is told of when it logs in. Any other id works too, but for threads."""
    roles: set[int] = field(default_factory=set)
    members: dict[int, Member] = field(default_factory=lambda: defaultdict(Member))

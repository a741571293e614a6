"""What the public may know of a table, and what each seat may.

Screens are drawn from these alone, so a secret can leave only through its owner's `SeatView`.
"""

from typing import NamedTuple

from bot.services.party import sittings
from bot.services.party.moments import Moment
from bot.services.party.rivalries import Rivalry
from bot.services.play.hands import Player
from bot.services.play.highlights import Summary
from bot.services.play.tables import Ending, Phase, Sitter
from bot.services.play.terms import Terms
from bot.services.views.hand_views import Glimpse, HandView
from bot.services.views.rounds import Contest
from engine.drama import Story


class TableView(NamedTuple):
    id: int
    guild_id: int
    guild_name: str
    channel_id: int | None
    message_id: int | None
    is_public: bool
    """Whether it has a message in its channel."""
    contest: Contest | None
    glimpse: Glimpse | None
    """Once it has closed, of another table in its round."""
    warm_up: int
    suspended: bool
    terms: Terms
    terms_version: int
    practice: bool
    phase: Phase
    ending: Ending | None
    missing_permissions: str | None
    hand_number: int
    due_at: float | None
    step_seconds: float | None
    time_is_short: bool
    host_id: int
    sitters: tuple[Sitter, ...]
    without_dms: frozenset[int]
    totals: dict[Player, int]
    commitment: str
    """Published once the table has closed, and any night that it is part of is over."""
    hand: HandView | None
    last: HandView | None
    story: Story | None
    """Of the last hand."""
    is_drum_roll: bool
    """Whether the last hand's result is being held back for a moment."""
    moment: Moment | None
    """An earlier story, if the last hand had none."""
    summary: Summary | None
    """Once it has closed."""
    rivalry: Rivalry | None
    """The first sitter's against the second, when just two meet and when they part."""
    sitting: sittings.Score | None
    """In the lobby and once it has closed, if it follows another table."""
    guest: str | None
    """The user who is challenged to this lobby."""
    has_pictures: bool
    language: str | None


class SeatView(NamedTuple):
    sitter: Sitter
    balance: int
    rebuy_would_cover: bool
    hand: HandView | None
    """None unless they are in it; likewise `last`."""
    last: HandView | None

"""A table's play, for someone who is knocked out or waiting."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Section
from bot.screens.play import reveal
from bot.services.views.hand_views import Glimpse
from engine.game import AnyGame


def sections(game: AnyGame, glimpse: Glimpse) -> list[Section]:
    """Its latest reveal. Once the next hand has news of its own, only the verdict stays."""
    _, last, hand = glimpse
    news = reveal.situation(game, hand) if hand else []
    lines = []
    if last:
        shown = reveal.reveal(game, last, is_pictured=True)
        lines += [f"*{shown.heading}*", *([reveal.verdict(game, last)] if news else shown.lines)]
    if hand and news:
        lines += [say("*Hand {number} so far*", number=hand.number), *news]
    latest = hand or last
    if not (latest and lines):
        return []
    names = words.winners([each.name for each in latest.players if each.name], 2)
    return [Section(say("👀 Following {names}", names=names), lines)]

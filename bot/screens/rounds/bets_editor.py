"""An editor for a showdown's entry: press a bet for each card in turn.

As in `list_editor`, a draft lives only in the ids of the buttons, and counts once it is sent.
"""

from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.list_editor import Draft
from bot.screens.core.screen import Button, Screen, Tone, in_rows
from engine.games.showdown import CARDS, Bets, Showdown, read_bets
from engine.moves import written


def draft_of(game: Showdown, text: str, start: Bets) -> Draft:
    """The draft that a button holds. With none, the entry to start from."""
    *_, at, bets = "", "", *text.split("/")
    if at not in map(str, range(len(CARDS))):
        return Draft(start)
    return Draft(read_bets(bets, game.bets), int(at))


def editor_screen(game: Showdown, day: int, draft: Draft, lines: list[str]) -> Screen:
    (bets, at), stack = draft, game.bets[-1]
    cards = [
        Button(
            f"{name} ♥️",
            actions.EDIT_DAILY(day, Draft(bets, nth).as_text("p")),
            "primary" if nth == at else "secondary",
        )
        for nth, name in enumerate(CARDS)
    ]
    ladder = [
        Button(
            say("All-in") if bet == stack else str(bet),
            actions.EDIT_DAILY(
                day, Draft((*bets[:at], bet, *bets[at + 1 :]), (at + 1) % len(CARDS)).as_text()
            ),
            "primary" if bet == bets[at] else "secondary",
        )
        for bet in game.bets
    ]
    ends = [
        Button(say("Send"), actions.SEND_DAILY(day, written(bets)), "success"),
        Button(say("Type it"), actions.OPEN_DAILY_FORM(day, draft.as_text())),
        Button(say("Back"), actions.DAILY()),
    ]
    return Screen(
        title=say("Your bet with the {card}", card=CARDS[at]),
        lines=[game.entry_text(bets), "", *lines],
        footer=say("Press a card, and then its bet. Nothing counts until you press Send."),
        buttons=[*in_rows(cards, 4), *in_rows(ladder, 5), ends],
        tone=Tone.ACT,
    )

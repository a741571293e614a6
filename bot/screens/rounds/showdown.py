"""Entering the showdown: by a style, card by card, or by typing."""

from bot.screens.competitions import seasons, standings
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone, in_rows
from bot.screens.rounds import entering, results
from bot.services.rounds.entering import Today
from engine.games.showdown import CARDS, STYLES, Showdown
from engine.moves import written
from engine.phrases import phrase

_STYLES = {
    "steady": (phrase("Steady"), phrase("a better card bets more.")),
    "bold": (phrase("Bold"), phrase("the ante, or all-in from the jack.")),
    "sly": (phrase("Sly"), phrase("small raises, and a bluff with the 7.")),
}


def showdown_screen(today: Today, card: int | None, in_server: bool) -> Screen:
    """The day's round, or the choice of a bet for one of its cards."""
    if card is not None and card < len(CARDS):
        return _editor(today, card)
    found, fewest = today.round, today.round.occasion.fewest
    short = say("It takes {fewest_entrants} to count.", fewest_entrants=fewest)
    so_far = say("{entrants} so far.", entrants=words.entrants(today.entrants))
    bets = say("{bets} (all-in)", bets=", ".join(map(str, _ladder(today))))
    state = [
        say("Today's bets: {bets}", bets=bets),
        words.spaced(so_far, short) if today.entrants < fewest else so_far,
        entering.closes(found),
    ]
    sections = [_mine(today)]
    if today.season and today.standing:
        line = standings.line(today.season, today.standing)
        sections.append(Section(standings.title(today.season), [line]))
    return Screen(
        title=results.title(found),
        lines=state if today.has_entered else [say(found.game.entry_rule()), "", *state],
        sections=sections,
        footer="" if in_server else say("To enter, use /showdown in the server."),
        buttons=[*(_ways_in(today) if in_server else []), _looks(today)],
        tone=Tone.GOOD if today.has_entered else Tone.ACT,
    )


def _mine(today: Today) -> Section:
    if today.has_entered:
        return Section(
            say("✅ Your secret entry"),
            [_entry_line(today), say("You can change it until the close.")],
        )
    styles = [f"**{say(name)}**: {say(about)}" for name, about in _STYLES.values()]
    last = [say("**As last time**:"), _entry_line(today)] if today.best_streak else []
    return Section(say("One press enters you"), [*last, *styles])


def _ways_in(today: Today) -> list[list[Button]]:
    day = today.round.day
    labels = {name: say(_STYLES[name][0]) for name in STYLES}
    if today.best_streak and not today.has_entered:
        labels = {"": say("As last time")} | labels
    styles = [
        Button(
            label,
            actions.SHOWDOWN_STYLE(day, name),
            "secondary" if today.has_entered else "success",
        )
        for name, label in labels.items()
    ]
    own = [
        Button(say("Card by card"), actions.SHOWDOWN_CARD(0), "primary"),
        Button(say("Type bets"), actions.OPEN_SHOWDOWN_FORM(), "primary"),
    ]
    return [styles, own]


def _looks(today: Today) -> list[Button]:
    if today.last is None:
        return []
    last = today.last.round
    return [
        Button(say("My last result"), actions.MY_SHOWDOWN(today.round.guild_id, last.id)),
        seasons.table_button(say("Season"), today.round.guild_id),
    ]


def _editor(today: Today, card: int) -> Screen:
    """Each press is saved at once, so that no draft has to be kept, or carried in a button's id."""
    day, stack = today.round.day, _ladder(today)[-1]
    cards = [
        Button(f"{name} ♥️", actions.SHOWDOWN_CARD(nth), "primary" if nth == card else "secondary")
        for nth, name in enumerate(CARDS)
    ]
    bets = [
        Button(
            say("All-in") if bet == stack else str(bet),
            actions.SHOWDOWN_BET(day, card, bet),
            "success" if bet == _bets(today)[card] else "secondary",
        )
        for bet in _ladder(today)
    ]
    saved = (
        say("✅ Your secret entry") if today.has_entered else say("Not entered yet: press a bet")
    )
    return Screen(
        title=say("Your bet with the {card}", card=CARDS[card]),
        lines=[
            say(
                "Press a bet to save it and go on, or press another card. All-in is {stack}.",
                stack=stack,
            )
        ],
        sections=[Section(saved, [_entry_line(today)])],
        buttons=[*in_rows(bets, 5), *in_rows(cards, 4), [Button(say("Done"), actions.DAILY())]],
        tone=Tone.ACT,
    )


def form(today: Today) -> Form:
    ladder, bets = written(_ladder(today)), written(_bets(today))
    field = Field(
        "bets",
        say("From: {ladder}", ladder=ladder),
        say("Eight bets, like {bets}", bets=bets),
        bets,
        required=True,
    )
    return Form(
        say("Your eight bets, from the 7 to the ace"),
        actions.TYPED_SHOWDOWN(today.round.day),
        [field],
    )


def _ladder(today: Today) -> tuple[int, ...]:
    assert isinstance(today.round.game, Showdown)
    return today.round.game.bets


def _bets(today: Today) -> tuple[int, ...]:
    assert isinstance(today.move, tuple)
    return today.move


def _entry_line(today: Today) -> str:
    return today.round.game.entry_text(_bets(today))

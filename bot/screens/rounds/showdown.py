"""Entering the showdown: by a style, card by card, or by typing."""

from itertools import groupby

from bot.screens.competitions import seasons, standings
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone, in_rows
from bot.services.core.transaction import moment
from bot.services.rounds.showdowns import Today
from engine.phrases import phrase
from engine.showdown import CARDS, FEWEST_ENTRANTS, STYLES, Bets, Ladder

RULES = phrase(
    "Seal a bet for each of eight cards. At the close, your entry plays every other on every pair "
    "of cards. **The higher bet wins the lower**, and the higher card only breaks a tie. Beat "
    "more entries to score more."
)
_STYLES = {
    "steady": (phrase("Steady"), phrase("a better card bets more.")),
    "bold": (phrase("Bold"), phrase("the ante, or all-in from the jack.")),
    "sly": (phrase("Sly"), phrase("small raises, and a bluff with the 7.")),
}


def entry_line(bets: Bets) -> str:
    """Neighbouring cards with the same bet go together, so that it fits a phone."""
    runs = []
    for bet, nths in groupby(range(len(CARDS)), bets.__getitem__):
        cards = [CARDS[nth] for nth in nths]
        runs.append(f"`{'–'.join(dict.fromkeys([cards[0], cards[-1]]))}`\u00a0**{bet}**")
    return " · ".join(runs)


def ladder_line(ladder: Ladder) -> str:
    return say("{bets} (all-in)", bets=", ".join(map(str, ladder)))


def today_screen(today: Today, in_server: bool = True) -> Screen:
    closes_at = today.round.closes_at
    short = say("It takes {fewest_entrants} to count.", fewest_entrants=FEWEST_ENTRANTS) * (
        today.entrants < FEWEST_ENTRANTS
    )
    state = [
        say("Today's bets: {bets}", bets=ladder_line(today.ladder)),
        words.spaced(say("{entrants} so far.", entrants=words.entrants(today.entrants)), short),
        say("Closes {soon}, at {hour}.", soon=moment(closes_at), hour=moment(closes_at, "t")),
    ]
    sections = [_mine(today)]
    if today.standing:
        line = standings.line(today.season, today.standing)
        sections.append(Section(standings.title(today.season), [line]))
    return Screen(
        title=say("The showdown: {day}", day=words.day(today.round.date)),
        lines=[*[say(RULES), ""] * (not today.has_entered), *state],
        sections=sections,
        footer="" if in_server else say("To enter, use /showdown in the server."),
        buttons=[*(_ways_in(today) if in_server else []), _looks(today)],
        tone=Tone.GOOD if today.has_entered else Tone.ACT,
    )


def _mine(today: Today) -> Section:
    if today.has_entered:
        return Section(
            say("✅ Your secret entry"),
            [entry_line(today.bets), say("You can change it until the close.")],
        )
    styles = [f"**{say(name)}**: {say(about)}" for name, about in _STYLES.values()]
    last = [say("**As last time**:"), entry_line(today.bets)] * today.has_played
    return Section(say("One press enters you"), [*last, *styles])


def _ways_in(today: Today) -> list[list[Button]]:
    day = today.round.day
    labels = {name: say(_STYLES[name][0]) for name in STYLES}
    if today.has_played and not today.has_entered:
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
    if today.last_closed is None:
        return []
    last = today.last_closed
    return [
        Button(say("My last result"), actions.MY_SHOWDOWN(today.guild_id, last.id)),
        seasons.table_button(say("Season"), today.guild_id),
    ]


def editor_screen(today: Today, card: int) -> Screen:
    """Each press is saved at once, so that no draft has to be kept, or carried in a button's id."""
    day, stack = today.round.day, today.ladder[-1]
    cards = [
        Button(f"{name} ♥️", actions.SHOWDOWN_CARD(nth), "primary" if nth == card else "secondary")
        for nth, name in enumerate(CARDS)
    ]
    bets = [
        Button(
            say("All-in") if bet == stack else str(bet),
            actions.SHOWDOWN_BET(day, card, bet),
            "success" if bet == today.bets[card] else "secondary",
        )
        for bet in today.ladder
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
        sections=[Section(saved, [entry_line(today.bets)])],
        buttons=[*in_rows(bets, 5), *in_rows(cards, 4), [Button(say("Done"), actions.SHOWDOWN())]],
        tone=Tone.ACT,
    )


def form(today: Today) -> Form:
    ladder, bets = (" ".join(map(str, each)) for each in (today.ladder, today.bets))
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

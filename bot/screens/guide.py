"""The welcome, help, a game's rules, and personal settings."""

from dataclasses import replace

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Section, in_rows
from engine import options
from engine.game import AnyGame
from engine.games import FIRST_GAME, GAMES
from engine.phrases import phrase

_ABOUT = phrase("Quick games of bluff and second-guessing. How do you want to play?")
_NO_VALUE = phrase("Chips are free, and have no cash value.")
_COMMANDS = {
    phrase("At a table"): [
        phrase("`/play` opens one, and `/rules` explains its game."),
        phrase("`/bet` or `/pick` makes a move, if you would rather type than press."),
        phrase("`/table show` brings it down the chat, and `/table leave` gives up your seat."),
        phrase("`/settings` turns DMs, challenges and the daily's reminder on or off."),
    ],
    phrase("Together"): [
        phrase("`/night start` runs a whole game night, and `/night show` finds it."),
        phrase(
            "`/challenge` takes on one member, and `/stats` with their name shows who is ahead."
        ),
        phrase("`/round` is one sealed pick for everyone in the channel."),
    ],
    phrase("A minute a day"): [
        phrase("`/daily` has the day's chips, and a puzzle that adds up to the season."),
    ],
    phrase("Get better"): [
        phrase("`/learn` is the circuit: rivals to beat alone, each with a leak to find."),
        phrase("`/review` goes over your hands, and `/strategy` shows how the bots play."),
    ],
    phrase("Chips"): [
        phrase("`/balance` shows yours, with a free rebuy when low. `/daily` adds more."),
        phrase("`/leaderboard` has the season and the chips. `/stats` is your profile."),
    ],
    phrase("The rest"): [
        phrase("`/season` and `/admin` are for moderators, and `/privacy` for your own data.")
    ],
}
_ORGANISING = {
    phrase("A game night"): [
        phrase("**Hold a night** opens sign-ups here, for half an hour of games."),
        phrase("`/night start` can also set a time, the games and a weekly repeat."),
        phrase("**Host**, on its scoreboard, pauses, skips or cancels it."),
    ],
    phrase("A crowd"): [phrase("`/round` is one sealed pick for everyone in the channel.")],
    phrase("Moderators"): [
        phrase("`/season start` sets a season's dates, prize and final."),
        phrase("`/admin` chooses my channels, language and time zone, and settles disputes."),
    ],
}


def welcome_screen() -> Screen:
    return replace(
        help_screen(in_server=True),
        title=say("Hello, I am Nashville"),
        footer=words.spaced(say(_NO_VALUE), say("Type /help to see this again.")),
    )


def help_screen(in_server: bool) -> Screen:
    """Leads with the three things that people come for."""
    ways = {
        Button(say("Play solo"), actions.SOLO(), "success"): say(
            "Beat one bot after another. Each has a weakness to find."
        ),
        Button(say("Play with friends"), actions.PLAY(FIRST_GAME), "success"): say(
            "Open a table in this channel. Friends press **Join**, and you press **Start**."
        ),
        Button(say("Today's puzzle"), actions.DAILY(), "success"): say(
            "Two minutes a day, with a score at once and a streak to keep."
        ),
    }
    more = [
        Button(say("All games"), actions.ALL_GAMES()),
        Button(say("All commands"), actions.ALL_COMMANDS()),
        Button(say("For organisers"), actions.ORGANISING()),
    ]
    return Screen(
        title="Nashville",
        lines=[say(_ABOUT)],
        sections=[Section(button.label, [about]) for button, about in ways.items()],
        footer=say(_NO_VALUE)
        if in_server
        else words.spaced(say("Use the others in a server."), say(_NO_VALUE)),
        buttons=[[*ways], more] if in_server else [[*ways][:1], more[:2]],
    )


def organisers_screen() -> Screen:
    return Screen(
        title=say("For organisers"),
        sections=[Section(say(topic), [*map(say, lines)]) for topic, lines in _ORGANISING.items()],
        buttons=[
            [
                Button(say("Hold a night"), actions.HOLD_A_NIGHT(), "success"),
                Button(say("Back"), actions.HELP()),
            ]
        ],
    )


def all_games_screen(in_server: bool) -> Screen:
    play = _game_buttons(actions.PLAY) if in_server else []
    start = (
        say("Press a game below, then **Start**.")
        if in_server
        else say("Type `/play` in a server.")
    )
    return Screen(
        title=say("All games"),
        sections=[_games(), Section(say("To play"), [start])],
        buttons=in_rows([*play, Button(say("Back"), actions.HELP())], 2),
    )


def commands_screen() -> Screen:
    return Screen(
        title=say("All commands"),
        sections=[Section(say(topic), [*map(say, lines)]) for topic, lines in _COMMANDS.items()],
        buttons=[[Button(say("Back"), actions.HELP())]],
    )


def games_screen() -> Screen:
    return Screen(
        title=say("The rules"),
        lines=[say("Press a game for its rules in three lines, with an example.")],
        sections=[_games()],
        buttons=in_rows(_game_buttons(actions.GAME_RULES), 2),
    )


def _listed() -> list[type[AnyGame]]:
    """The games that get a button, since a message takes 25. `/play` suggests the rest too."""
    return list(GAMES.values())[:24]


def _games() -> Section:
    return Section(
        say("Games"),
        [f"**{say(rules.title)[:40]}**: {say(rules.pitch)[:120]}" for rules in _listed()],
    )


def _game_buttons(action: actions.Action[str]) -> list[Button]:
    return [Button(say(rules.title)[:40], action(rules.key), "primary") for rules in _listed()]


def rules_screen(game: AnyGame) -> Screen:
    chosen, seats = options.values(game), game.seat_range
    return Screen(
        title=say("{game}: the rules", game=game.title),
        lines=words.rules(game),
        sections=[
            Section(say("For example"), [say(game.example())]),
            Section(
                say("Options"),
                [
                    f"`{name}={str(chosen.get(name, 'off')).lower()}`: {say(option.help)}"
                    for name, option in options.declared(type(game)).items()
                ]
                or [say("None.")],
            ),
        ],
        footer=say("{least} to {most} seats", least=seats[0], most=seats[-1])
        if len(seats) > 1
        else say("{seats} seats", seats=seats[0]),
    )


def reminder_line(is_on: bool) -> str:
    if is_on:
        return say("The reminder is **on**: a DM in the evening, if you have not played the daily.")
    return say("The daily's reminder is **off**.")


def settings_screen(wants_dms: bool, takes_challenges: bool, is_reminded: bool) -> Screen:
    return Screen(
        title=say("Your settings"),
        lines=[
            say("DMs are **on**: your hands come by DM.")
            if wants_dms
            else say("DMs are **off**: your hands come in the channel, where only you see them."),
            say("Challenges are **on**: any member can challenge you.")
            if takes_challenges
            else say("Challenges are **off**: nobody can challenge you."),
            reminder_line(is_reminded),
        ],
        buttons=[
            [
                Button(
                    say("Turn DMs off") if wants_dms else say("Turn DMs on"),
                    actions.SET_DMS(int(not wants_dms)),
                ),
                Button(
                    say("Turn challenges off") if takes_challenges else say("Turn challenges on"),
                    actions.SET_CHALLENGES(int(not takes_challenges)),
                ),
                Button(
                    say("Stop reminders") if is_reminded else say("Remind me"),
                    actions.SET_REMINDER(int(not is_reminded)),
                ),
            ]
        ],
    )

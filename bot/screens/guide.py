"""The welcome, help, a game's rules, and personal settings."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Screen, Section, in_rows
from engine import options
from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES

_ABOUT = "Quick games of bluff and second-guessing, with friends or alone: bots fill empty seats."
_NO_VALUE = "Chips are free, and have no cash value."
_COMMANDS = {
    "At a table": [
        "`/play` opens one, and `/rules` explains its game.",
        "`/bet` or `/pick` makes a move, if you would rather type than press.",
        "`/table` shows, leaves or ends it, or removes a player.",
        "`/settings` turns DMs and challenges on or off.",
    ],
    "Together": [
        "`/night start` runs a whole game night, and `/season` a competition.",
        "`/night history` has the title holder, the records and past nights.",
        "`/challenge` takes on one member, and `/stats` with their name shows who is ahead.",
        "`/round` is one sealed pick for everyone in the channel.",
    ],
    "A minute a day": [
        "`/showdown` is the daily contest, which adds up to a monthly league.",
        "`/number` is the server's daily pick.",
    ],
    "Get better": [
        "`/learn` has short lessons, and `/play` with `bots` has opponents with habits to find.",
        "`/review` goes over your hands, and `/strategy` shows how the bots play.",
        "`/verify` lets you check that a table's deals were fair.",
    ],
    "Chips": [
        "`/balance` shows yours, with a free rebuy when low. `/daily` adds more.",
        "`/leaderboard`, `/stats` and `/history` show how it has gone.",
    ],
    "The rest": ["`/admin` is for moderators, and `/privacy` for your own data."],
}


def welcome_screen() -> Screen:
    first = GAMES[DEFAULT_GAME]
    return Screen(
        title="Hello, I am Nashville",
        lines=[
            _ABOUT,
            f"Try {first.title.lower()} below, or type `/night start` for a whole evening.",
        ],
        footer=f"{_NO_VALUE} Moderators can set me up with /admin.",
        buttons=[
            [
                Button("Play here", actions.PLAY_THERE(first.key, 1), "success"),
                Button("Play by DM", actions.PLAY_THERE(first.key, 0), "success"),
                Button("More games", actions.HELP()),
            ]
        ],
    )


def help_screen(in_server: bool) -> Screen:
    play = _game_buttons(actions.PLAY) if in_server else []
    start = "Press a game below, then **Start**." if in_server else "Type `/play` in a server."
    return Screen(
        title="Nashville",
        lines=[_ABOUT],
        sections=[_games(), Section("To play", [start])],
        footer=_NO_VALUE,
        buttons=in_rows([*play, Button("All commands", actions.ALL_COMMANDS())], 2),
    )


def commands_screen() -> Screen:
    return Screen(
        title="All commands",
        sections=[Section(*each) for each in _COMMANDS.items()],
        buttons=[[Button("Back to the games", actions.HELP())]],
    )


def games_screen() -> Screen:
    return Screen(
        title="The rules",
        lines=["Press a game for its rules in three lines, with an example."],
        sections=[_games()],
        buttons=in_rows(_game_buttons(actions.GAME_RULES), 2),
    )


def _listed() -> list[type[AnyGame]]:
    """The games that get a button, since a message takes 25. `/play` suggests the rest too."""
    return list(GAMES.values())[:24]


def _games() -> Section:
    return Section("Games", [f"**{rules.title[:40]}**: {rules.pitch[:120]}" for rules in _listed()])


def _game_buttons(action: actions.Action[str]) -> list[Button]:
    return [Button(rules.title[:40], action(rules.key), "primary") for rules in _listed()]


def rules_screen(game: AnyGame) -> Screen:
    chosen, seats = options.values(game), game.seat_range
    return Screen(
        title=f"{game.title}: the rules",
        lines=words.rules(game),
        sections=[
            Section("For example", [game.example()]),
            Section(
                "Options",
                [
                    f"`{name}={str(chosen.get(name, 'off')).lower()}`: {option.help}"
                    for name, option in options.declared(type(game)).items()
                ]
                or ["None."],
            ),
        ],
        footer=f"{seats[0]} to {seats[-1]} seats" if len(seats) > 1 else f"{seats[0]} seats",
    )


def settings_screen(wants_dms: bool, takes_challenges: bool) -> Screen:
    def switch(what: str, is_on: bool, action: actions.Action[int]) -> Button:
        return Button(f"Turn {what} {'off' if is_on else 'on'}", action(int(not is_on)))

    where = "come by DM" if wants_dms else "come in the channel, where only you see them"
    who = "any member" if takes_challenges else "nobody"
    return Screen(
        title="Your settings",
        lines=[
            f"DMs are **{'on' if wants_dms else 'off'}**: your hands {where}.",
            f"Challenges are **{'on' if takes_challenges else 'off'}**: {who} can challenge you.",
        ],
        buttons=[
            [
                switch("DMs", wants_dms, actions.SET_DMS),
                switch("challenges", takes_challenges, actions.SET_CHALLENGES),
            ]
        ],
    )

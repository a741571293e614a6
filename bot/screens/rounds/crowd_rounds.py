"""`/round`: the open round, its reveal, and what an entrant and the host get."""

from bot.screens import charts
from bot.screens.core import actions, spreadsheets, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Field, Form, Picture, Screen, Tone
from bot.screens.rounds.daily_number import how_near, most_picked
from bot.services.core.transaction import moment
from bot.services.rounds.crowd_rounds import MOST_NAMED, Board
from bot.services.rounds.open_rounds import OpenRound
from engine import crowd
from engine.games import GAMES
from engine.phrases import listed, phrase

REVEALING = phrase("The round is closed, and its reveal is on its way.")


def _title(found: OpenRound) -> str:
    return say("{title}, for everyone", title=GAMES[found.terms].title)


def opened(found: OpenRound) -> str:
    return say(
        "The round is open. It closes {time}, or at **Reveal now**.", time=moment(found.closes_at)
    )


def round_screen(board: Board) -> Screen:
    return _reveal_screen(board, board.outcome) if board.outcome else _open_screen(board)


def _open_screen(board: Board) -> Screen:
    found = board.round
    return Screen(
        title=_title(found),
        lines=[
            say(crowd.RULES[found.terms]),
            say(
                "Closes {soon}, at {hour}.",
                soon=moment(found.closes_at),
                hour=moment(found.closes_at, "t"),
            ),
            say(
                "**{entrants}** so far · hosted by {name}",
                entrants=words.entrants(board.entrants),
                name=words.plain(board.host_name),
            ),
        ],
        footer=say(
            "Free, and secret until the reveal. Then the host can download who picked what."
        ),
        buttons=[
            [
                Button(say("Enter"), actions.OPEN_ROUND_FORM(found.id), "success"),
                Button(say("Reveal now"), actions.REVEAL_ROUND(found.id)),
            ]
        ],
        tone=Tone.ACT,
    )


def _reveal_screen(board: Board, outcome: crowd.Outcome) -> Screen:
    found, counts = board.round, board.round.picks
    if board.entrants < 2:
        return Screen(_title(found), [say("It takes two to play, so nobody won.")], tone=Tone.OVER)
    picture = Picture.of(charts.histogram_chart, counts, next(iter(outcome.winning), None))
    if outcome.target is not None:
        picture = Picture.of(charts.guesses_chart, counts, outcome.target, outcome.winning)
    return Screen(
        title=_title(found),
        lines=[*_verdict(board, outcome), *most_picked(counts)],
        footer=say(words.EQUILIBRIUM) * (outcome.target is None),
        buttons=[
            [
                Button(
                    say("How close was I?"), actions.MY_ROUND(found.guild_id, found.id), "primary"
                ),
                Button(say("Download data"), actions.ROUND_DATA(found.guild_id, found.id)),
            ]
        ],
        picture=picture,
        tone=Tone.GOOD if outcome.winning else Tone.OVER,
    )


def _verdict(board: Board, outcome: crowd.Outcome) -> list[str]:
    if not outcome.winning:
        return [
            say("Nobody won: none of the {entrants:,} picks was unique.", entrants=board.entrants)
        ]
    more = sum(board.round.picks[pick] for pick in outcome.winning) - MOST_NAMED
    names = [*map(words.plain, board.winners), *[words.others(more)] * (more > 0)]
    picks = say(listed([f"**{pick:,}**" for pick in outcome.winning]))
    won = say_plural(
        "🏆 **{names}** won with {picks}",
        "🏆 **{names}** won with {picks}",
        len(names),
        names=listed(names),
        picks=picks,
    )
    if outcome.target is None:
        return [
            say(
                "{won}: of {entrants:,} picks, the smallest made just once.",
                won=won,
                entrants=board.entrants,
            )
        ]
    mean, target = words.points(1.5 * outcome.target), words.points(outcome.target)
    return [
        f"{won}.",
        say(
            "The average of {entrants:,} picks was {mean}: a target of {target}.",
            entrants=board.entrants,
            mean=mean,
            target=target,
        ),
    ]


def form(found: OpenRound) -> Form:
    field = Field(
        "number", say("Your secret pick"), say(crowd.ask(found.terms).prompt), required=True
    )
    return Form(_title(found), actions.TYPED_ROUND(found.id), [field])


def entered(found: OpenRound, pick: int) -> str:
    return say(
        "✅ Your secret pick is **{pick:,}**. You can change it until the round closes, {time}.",
        pick=pick,
        time=moment(found.closes_at),
    )


def own_screen(board: Board, pick: int | None) -> Screen:
    assert board.outcome
    winning, target = board.outcome
    if pick is None:
        lines = [say("You did not enter that round.")]
    elif target is None:
        lines = how_near(board.round.picks, pick)
    elif pick in winning:
        lines = [say("You picked **{pick:,}**, and won.", pick=pick)]
    else:
        off = abs(pick - target)
        nearer = sum(
            times for n, times in board.round.picks.items() if abs(n - target) < off - 1e-9
        )
        place = say(
            "{place} of {entrants:,}", place=words.ordinal(nearer + 1), entrants=board.entrants
        )
        lines = [
            say(
                "You picked **{pick}**: {points} from the target, and {place}.",
                pick=pick,
                points=words.points(off),
                place=place,
            )
        ]
    return Screen(_title(board.round), lines, tone=Tone.GOOD if pick in winning else Tone.CALM)


def data_screen(board: Board, picks: list[tuple[str, int]]) -> Screen:
    found, winning = board.round, board.outcome.winning if board.outcome else ()
    about = {"round": found.id, "game": found.terms}
    rows = (about | {"name": name, "pick": pick, "won": pick in winning} for name, pick in picks)
    content = spreadsheets.sheet("round game name pick won", rows)
    return Screen(
        note=say("Here is a row for each entrant."),
        document=spreadsheets.attached(f"round-{found.id}", content),
    )

"""The daily number: today's round, the reveal, and how close a member came."""

from collections.abc import Mapping

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Field, Form, Picture, Screen, Section, Tone
from bot.services.core.transaction import moment
from bot.services.rounds.daily_number import Draw, Today
from engine import prize_draw

_MOST_PICKED = 3


def form() -> Form:
    hint = say("The smallest that nobody else picks wins")
    field = Field("number", say("Your secret pick"), hint, required=True)
    return Form(say("The daily number"), actions.TYPED_NUMBER(), [field])


def today_screen(today: Today, guild_id: int) -> Screen:
    if today.pick is None:
        mine = say(
            "You have not picked today. Enter for free with `/number 7`, or any whole number."
        )
    else:
        mine = say(
            "Your secret pick is **{pick:,}**. Use `/number` again to change it.", pick=today.pick
        )
    prize = (
        say("The prize is {prize:,} chips so far.", prize=prize_draw.prize(today.entrants))
        if today.entrants > 1
        else say(
            "The winner gets {prize_per_rival} chips for each other entrant.",
            prize_per_rival=prize_draw.PRIZE_PER_RIVAL,
        )
    )
    closes = say(
        "Closes {soon}, at {hour}.", soon=moment(today.closes_at), hour=moment(today.closes_at, "t")
    )
    streak = say(
        "{days} (best {best_streak:,})",
        days=words.days(today.streak),
        best_streak=today.best_streak,
    )
    sections = [
        Section(say("Today"), [mine, f"{words.entrants(today.entrants)}. {prize}", closes]),
    ]
    if today.best_streak:
        sections.append(Section(say("Your streak"), [streak]))
    if today.last:
        sections.append(
            Section(
                say("Last result: {day}", day=words.day(today.last.day)), [say(outcome(today.last))]
            )
        )
    return Screen(
        title=say("The daily number"),
        lines=[
            words.plain(today.guild_name),
            say("The smallest number that nobody else picks wins."),
        ],
        sections=sections,
        buttons=_how_close(today.last, guild_id) if today.last else [],
        tone=Tone.ACT if today.pick is None else Tone.GOOD,
    )


def reveal_screen(result: Draw, guild_id: int) -> Screen:
    return Screen(
        title=say("The daily number: {day}", day=words.day(result.day)),
        lines=[say(outcome(result)), *most_picked(result.counts)],
        footer="\n".join(
            [say("The next round is open: enter with /number."), say(words.EQUILIBRIUM)]
        ),
        buttons=_how_close(result, guild_id),
        picture=Picture.of(charts.histogram_chart, result.counts, result.number),
        tone=Tone.GOOD if result.number else Tone.OVER,
    )


def closeness_screen(result: Draw, pick: int | None) -> Screen:
    won = pick is not None and pick == result.number
    return Screen(
        title=say("How close you were: {day}", day=words.day(result.day)),
        lines=[say(outcome(result)), *_closeness(result, pick)],
        tone=Tone.GOOD if won else Tone.CALM,
    )


def _closeness(result: Draw, pick: int | None) -> list[str]:
    if pick is None:
        return [say("You did not enter that round. Use `/number` to enter today's.")]
    if result.entrants == 1:
        return [say("You picked **{pick:,}**. It still counts for your streak.", pick=pick)]
    return how_near(result.counts, pick)


def most_picked(counts: Mapping[int, int]) -> list[str]:
    busiest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_PICKED]
    shared = [
        say("{number:,} (by {times:,})", number=number, times=times)
        for number, times in busiest
        if times > 1
    ]
    return [say("Most picked: {picks}.", picks=", ".join(shared))] * bool(shared)


def how_near(counts: Mapping[int, int], pick: int) -> list[str]:
    if pick == prize_draw.winning_number(counts):
        return [say("You picked **{pick:,}**, and won.", pick=pick)]
    shared_with, unique_below, nearest_win = prize_draw.closeness(counts, pick)
    if shared_with:
        why = say_plural(
            "You picked **{pick:,}**, and so did {n:,} other.",
            "You picked **{pick:,}**, and so did {n:,} others.",
            shared_with,
            pick=pick,
        )
    else:
        why = say_plural(
            "You picked **{pick:,}** alone, behind {n:,} smaller unique number.",
            "You picked **{pick:,}** alone, behind {n:,} smaller unique numbers.",
            unique_below,
            pick=pick,
        )
    if nearest_win is None:
        return [why, say("No other pick would have won for you.")]
    away = abs(nearest_win - pick)
    return [
        why,
        say(
            "**{nearest_win:,}** would have won for you: {away:,} away.",
            nearest_win=nearest_win,
            away=away,
        ),
    ]


def outcome(result: Draw) -> str:
    if result.entrants < 2:
        return say("It takes two to play, so there was no prize.")
    if result.number is None:
        return say(
            "Nobody won: none of the {entrants:,} picks was unique.", entrants=result.entrants
        )
    winner = words.plain(result.winner or say("A former member"))
    return say(
        "**{winner}** won {prize:,} chips with **{number:,}**: of {entrants:,} picks, the "
        "smallest made just once.",
        winner=winner,
        prize=result.prize,
        number=result.number,
        entrants=result.entrants,
    )


def _how_close(result: Draw, guild_id: int) -> list[list[Button]]:
    return [
        [Button(say("How close was I?"), actions.HOW_CLOSE(guild_id, result.round_id), "primary")]
    ]

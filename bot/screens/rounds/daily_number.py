"""The daily number: today's round, the reveal, and how close a member came."""

from collections.abc import Mapping

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Field, Form, Picture, Screen, Section, Tone
from bot.services.core.transaction import moment
from bot.services.rounds.daily_number import Draw, Today
from engine import prize_draw

_MOST_PICKED = 3

FORM = Form(
    "The daily number",
    actions.TYPED_NUMBER(),
    [
        Field(
            "number", "Your secret pick", "The smallest that nobody else picks wins", required=True
        )
    ],
)


def today_screen(today: Today, guild_id: int) -> Screen:
    if today.pick is None:
        mine = "You have not picked today. Enter for free with `/number 7`, or any whole number."
    else:
        mine = f"Your secret pick is **{today.pick:,}**. Use `/number` again to change it."
    prize = (
        f"The prize is {prize_draw.prize(today.entrants):,} chips so far."
        if today.entrants > 1
        else f"The winner gets {prize_draw.PRIZE_PER_RIVAL} chips for each other entrant."
    )
    closes = f"Closes {moment(today.closes_at)}, at {moment(today.closes_at, 't')}."
    streak = f"{words.counted(today.streak, 'day')} (best {today.best_streak:,})"
    sections = [
        Section("Today", [mine, f"{words.counted(today.entrants, 'entrant')}. {prize}", closes]),
    ]
    if today.best_streak:
        sections.append(Section("Your streak", [streak]))
    if today.last:
        sections.append(Section(f"Last result: {words.day(today.last.day)}", [outcome(today.last)]))
    return Screen(
        title="The daily number",
        lines=[words.plain(today.guild_name), "The smallest number that nobody else picks wins."],
        sections=sections,
        buttons=_how_close(today.last, guild_id) if today.last else [],
        tone=Tone.ACT if today.pick is None else Tone.GOOD,
    )


def reveal_screen(result: Draw, guild_id: int) -> Screen:
    return Screen(
        title=f"The daily number: {words.day(result.day)}",
        lines=[outcome(result), *most_picked(result.counts)],
        footer=f"The next round is open: enter with /number.\n{words.EQUILIBRIUM}",
        buttons=_how_close(result, guild_id),
        picture=Picture.of(charts.histogram_chart, result.counts, result.number),
        tone=Tone.GOOD if result.number else Tone.OVER,
    )


def closeness_screen(result: Draw, pick: int | None) -> Screen:
    won = pick is not None and pick == result.number
    return Screen(
        title=f"How close you were: {words.day(result.day)}",
        lines=[outcome(result), *_closeness(result, pick)],
        tone=Tone.GOOD if won else Tone.CALM,
    )


def _closeness(result: Draw, pick: int | None) -> list[str]:
    if pick is None:
        return ["You did not enter that round. Use `/number` to enter today's."]
    if result.entrants == 1:
        return [f"You picked **{pick:,}**. It still counts for your streak."]
    return how_near(result.counts, pick)


def most_picked(counts: Mapping[int, int]) -> list[str]:
    busiest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_PICKED]
    shared = [f"{number:,} (by {times:,})" for number, times in busiest if times > 1]
    return [f"Most picked: {', '.join(shared)}."] * bool(shared)


def how_near(counts: Mapping[int, int], pick: int) -> list[str]:
    picked = f"You picked **{pick:,}**"
    if pick == prize_draw.winning_number(counts):
        return [f"{picked}, and won."]
    shared_with, unique_below, nearest_win = prize_draw.closeness(counts, pick)
    if shared_with:
        why = f"{picked}, and so did {words.counted(shared_with, 'other')}."
    else:
        why = f"{picked} alone, behind {words.counted(unique_below, 'smaller unique number')}."
    if nearest_win is None:
        return [why, "No other pick would have won for you."]
    away = abs(nearest_win - pick)
    return [why, f"**{nearest_win:,}** would have won for you: {away:,} away."]


def outcome(result: Draw) -> str:
    if result.entrants < 2:
        return "It takes two to play, so there was no prize."
    if result.number is None:
        return f"Nobody won: none of the {result.entrants:,} picks was unique."
    winner = words.plain(result.winner or "A former member")
    return (
        f"**{winner}** won {result.prize:,} chips with **{result.number:,}**: "
        f"of {result.entrants:,} picks, the smallest made just once."
    )


def _how_close(result: Draw, guild_id: int) -> list[list[Button]]:
    return [[Button("How close was I?", actions.HOW_CLOSE(guild_id, result.round_id), "primary")]]

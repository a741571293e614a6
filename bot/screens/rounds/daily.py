"""The daily while it is open: a member's puzzle, the line that they share, and the day's card."""

from dataclasses import replace
from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.language import SPOKEN, say, say_plural
from bot.screens.core.list_editor import ListEditor
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone, link
from bot.screens.people.wallets import wallet_screen
from bot.screens.rounds import bets_editor, entering, results
from bot.services.people.wallets import Wallet
from bot.services.rounds.daily import Today, Visit
from bot.services.rounds.reminders import MOST_MISSED, Reminder
from bot.services.rounds.results import Result
from engine.field import Ranked
from engine.formats import open_round
from engine.games.showdown import Showdown
from engine.moves import Lists, Move, as_list, letter, written
from engine.phrases import listed
from engine.puzzles.base import HOUSE_ENTRIES, TRIES


def daily_screen(visit: Visit) -> Screen:
    wallet, today, why_not = visit
    if today is None:
        return replace(wallet_screen(wallet), note=say(why_not))
    found, game = today.round, today.round.game
    lines = [say(game.setting_text())] if game.setting_text() else []
    sections = [_mine(today), Section(_played(today.entrants), _state(today))]
    if today.move is None:
        says_it_all = isinstance(game.entry.space, Lists)
        lines = [say(game.entry_rule()), *([] if says_it_all else lines)]
        sections.insert(0, Section(say("For example"), [say(today.example)]))
    return Screen(
        note=_chips(wallet),
        title=results.title(found),
        lines=lines,
        sections=sections,
        buttons=[_ways_in(today), _others(today)],
        tone=Tone.ACT if today.move is None else Tone.GOOD,
    )


def _chips(wallet: Wallet) -> str:
    if not wallet.just_added:
        return ""
    return say(
        "🪙 Today's **{added:,}** chips are yours. You have **{balance:,}**.",
        added=wallet.just_added,
        balance=wallet.balance,
    )


def _mine(today: Today) -> Section:
    if today.move is None:
        task = say(
            "Improve it, and send it. Your first {tries} entries are scored at once against "
            "{house} house entries, with a hint.",
            tries=TRIES,
            house=HOUSE_ENTRIES,
        )
        return Section(say("Your rough start"), [_entry(today, today.rough_start), task])
    lines = [_entry(today, today.move)]
    if today.score is not None:
        beaten = say("It beats **{points}%** of the house.", points=words.points(today.score))
        lines += [beaten, f"💡 {say(today.hint)}"]
    elif today.tries:
        lines.append(say("It stands, with no score against the house."))
    if len(today.tries) > 1:
        lines.append(say("Your tries: {scores}", scores=_scores(today)))
    return Section(say("✅ Your secret entry"), [*lines, _tries_left(today)])


def _entry(today: Today, move: Move) -> str:
    game = today.round.game
    if isinstance(game.entry.space, Lists):
        return " · ".join(f"`{letter(at)}`\u00a0**{n}**" for at, n in enumerate(as_list(move)))
    return f"**{game.entry_text(move)}**" if isinstance(game, Ranked) else game.entry_text(move)


def _scores(today: Today) -> str:
    return " → ".join(words.points(each.score) for each in today.tries)


def _tries_left(today: Today) -> str:
    if left := TRIES - len(today.tries):
        return say_plural("{n} scored try left.", "{n} scored tries left.", left)
    return say("No scored tries are left, but you can change your entry until the close.")


def _played(entrants: int) -> str:
    if not entrants:
        return say("Be the first today")
    return say_plural("{n:,} has played today", "{n:,} have played today", entrants)


def _state(today: Today) -> list[str]:
    found, (days, best) = today.round, today.streak
    then = say(today.last_advice) if today.tries else ""
    lines = [
        words.spaced(
            entering.closes(found),
            then or say("Then your latest entry meets everyone else's, for the season."),
        )
    ]
    if isinstance(found.game, Ranked):
        prize = open_round.PRIZE_PER_RIVAL
        lines.append(say("The winner gets {prize} chips for each other entrant.", prize=prize))
    if days:
        lines.append(
            say("🔥 Your streak: {days} (best {best:,})", days=words.days(days), best=best)
        )
    return lines


def _ways_in(today: Today) -> list[Button]:
    day = today.round.day
    change = actions.OPEN_DAILY_FORM if isinstance(today.round.game, Ranked) else actions.EDIT_DAILY
    if today.move is None:
        return [
            Button(say("Improve it"), change(day, ""), "success"),
            Button(say("Send as it is"), actions.SEND_DAILY(day, written(today.rough_start))),
        ]
    ways = [Button(say("Change it"), change(day, ""))]
    if len(today.tries) < TRIES:
        ways = [Button(say("Try again"), change(day, ""), "success")]
    # Where the close differs from the house, the best try is no guide.
    if (best := today.better_try) and not today.last_advice:
        back = actions.SEND_DAILY(day, written(best.move))
        ways.append(Button(say("Back to my best"), back))
    if today.tries:
        ways.append(Button(say("Share"), actions.SHARE_DAILY(day), "primary"))
    return ways


def _others(today: Today) -> list[Button]:
    label = say("Stop reminders") if today.is_reminded else say("Remind me")
    remind = Button(label, actions.REMIND_ME(int(not today.is_reminded)))
    if today.last_result is None:
        return [remind]
    last = actions.MY_ROUND(today.round.guild_id, today.last_result)
    return [Button(say("My last result"), last), remind]


def editor_screen(today: Today, draft: str) -> Screen:
    game = today.round.game
    if isinstance(game, Showdown):
        bets = bets_editor.draft_of(game, draft, as_list(_start(today)))
        return bets_editor.editor_screen(game, today.round.day, bets, _advice(today))
    editor = list_editor(today)
    return editor.screen(editor.draft(draft))


def list_editor(today: Today) -> ListEditor:
    found = today.round
    return ListEditor(
        title=results.title(found),
        ask=replace(found.game.entry, quick={}),
        own={say("Start again"): _start(today)},
        edit=partial(actions.EDIT_DAILY, found.day),
        type_in=partial(actions.OPEN_DAILY_FORM, found.day),
        send=partial(actions.SEND_DAILY, found.day),
        lines=_advice(today),
    )


def form(today: Today, draft: str) -> Form:
    game, action = today.round.game, actions.TYPED_DAILY(today.round.day)
    if isinstance(game.entry.space, Lists):
        editor = list_editor(today)
        return editor.form(editor.draft(draft), action, "entry")
    title, label, start = say(game.title), say("Your secret pick"), _start(today)
    hint = say(game.entry.prompt)
    if isinstance(game, Showdown):
        title = say("Your eight bets, from the 7 to the ace")
        label = say("From: {ladder}", ladder=written(game.bets))
        start = bets_editor.draft_of(game, draft, as_list(start)).parts
        hint = say("Eight bets, like {bets}", bets=written(start))
    line = Field("entry", label, hint, written(start), required=True)
    return Form(title, action, [line])


def _start(today: Today) -> Move:
    return today.rough_start if today.move is None else today.move


def _advice(today: Today) -> list[str]:
    return [f"💡 {say(today.hint)}", _tries_left(today)] if today.hint else [_tries_left(today)]


def share_screen(today: Today) -> Screen:
    """It has the scores, and nothing of any entry or hint."""
    from babel.dates import format_skeleton

    day = format_skeleton("MMMd", today.round.date, locale=SPOKEN.get().locale)
    scores = f"{say(today.round.game.title)} {_scores(today)}"
    streak = f"🔥\u00a0{today.streak.days}" if today.streak.days > 1 else ""
    return Screen(
        note=f"**{words.plain(today.name)}**\n{words.dotted('Nashville', day, scores, streak)}",
        buttons=[[Button(say("Today's puzzle"), actions.DAILY())]],
    )


def card_screen(so_far: Result) -> Screen:
    names = [words.plain(name, 24) for name in so_far.names]
    if so_far.entrants > len(names):
        names.append(words.others(so_far.entrants - len(names)))
    who = [Section(_played(so_far.entrants), [say(listed(names))])] if so_far.names else []
    return Screen(
        title=results.title(so_far.round),
        lines=[entering.closes(so_far.round), *results.server_streak(so_far)],
        sections=who,
        buttons=[[Button(say("Today's puzzle"), actions.DAILY(), "success")]],
        tone=Tone.ACT,
    )


def reminder_screen(reminder: Reminder, guild_id: int, channel_id: int) -> Screen:
    """It has no note, so it is never posted as a ping in a channel."""
    server = words.plain(reminder.guild_name)
    lines = [say("Use `/daily` in {server} before midnight. It takes a minute.", server=server)]
    if reminder.streak:
        lines.append(say("🔥 Keep your streak of {days}.", days=words.days(reminder.streak)))
    stop = Button(say("Stop reminders"), actions.SET_REMINDER(0))
    return Screen(
        title=say("Today's puzzle is waiting"),
        lines=lines,
        footer=say("Reminders stop after {days} without play.", days=words.days(MOST_MISSED)),
        buttons=[[link(say("Go there"), guild_id, channel_id), stop]],
        tone=Tone.ACT,
    )

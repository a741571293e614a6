"""A member's past hands, with a way to each closed table's receipt."""

from functools import partial

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Picture, Screen, Section, in_rows, paging
from bot.services.core.transaction import moment
from bot.services.records.history import History, PastHand


def history_screen(history: History) -> Screen:
    to_page = partial(actions.HISTORY_PAGE, history.guild_id)
    pages = paging(to_page, history.page, history.more, by_date=True)
    last_row = [
        *(pages[0] if pages else []),
        Button(say("Back"), actions.PROFILE(history.guild_id)),
    ]
    receipts, points = _fair_deals(history), history.winnings
    return Screen(
        title=say("Your hands"),
        lines=[words.plain(history.guild_name) if history.hands else say("No hands yet.")],
        sections=[_past_hand(past) for past in history.hands],
        buttons=[*in_rows(receipts, 2 if len(receipts) <= 8 else 3), last_row],
        picture=Picture.of(charts.winnings_chart, points) if points else None,
    )


def _fair_deals(history: History) -> list[Button]:
    """One for each closed table. Each names its table if the page has several."""
    is_closed = {past.table_id: past.is_table_closed for past in history.hands}
    return [
        Button(
            say("Fair deal · Table {number}", number=table_id)
            if len(is_closed) > 1
            else say("Fair deal"),
            actions.FAIR_DEAL(table_id),
        )
        for table_id in is_closed
        if is_closed[table_id]
    ]


def _past_hand(past: PastHand) -> Section:
    held, moves = None, ", ".join(say(past.game.move_text(move)) for move in past.moves)
    if view := past.seen and past.seen.view:
        held, moves = view.hand, say(past.game.seat_text(view, view.seat or 0))
    parts = [
        "" if held is None else f"`{say(past.game.hand_text(held))}`",
        moves,
        words.spaced(
            f"**{words.signed(past.payoff)}**", say("(practice)") if past.practice else ""
        ),
        say("a warm-up, not scored") if past.is_warm_up else "",
        moment(past.ended_at),
    ]
    heading = say(
        "{game} · Table {table_id} · Hand {number}",
        game=past.game.title,
        table_id=past.table_id,
        number=past.number,
    )
    return Section(heading, [words.dotted(*parts)])

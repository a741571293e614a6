"""The leaderboard, and a member's own statistics and history."""

from functools import partial

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Picture, Screen, Section, paging
from bot.services.core.transaction import moment
from bot.services.events.scoreboards import EventRecord
from bot.services.party.rivalries import MOST_TABLES, Rivalry
from bot.services.play.totals import ALL_GAMES
from bot.services.records.history import History, PastHand
from bot.services.records.leaderboards import Board, Entry, Tab
from bot.services.records.profiles import Profile
from engine.outside import stored_game

PERIODS = {"all": "all time", "month": "this month", "week": "this week", "day": "today"}
_TABS = {
    Tab.PEOPLE: ("Among people", "Net winnings from hands with no bot in them"),
    Tab.BOTS: ("With bots", "Net winnings from hands with a bot in them"),
    Tab.BALANCE: ("Balance", "Chips held now, not counting stakes in play"),
}


def leaderboard_screen(board: Board, is_shared: bool = False) -> Screen:
    def line(entry: Entry) -> str:
        start = f"{words.rank(entry.rank)} {words.plain(entry.name)}"
        if board.tab == Tab.BALANCE:
            return f"{start} · **{entry.score:,}**"
        return f"{start} · **{words.signed(entry.score)}** in {words.counted(entry.hands, 'hand')}"

    reader = board.mine.member_id if board.mine and not is_shared else None
    rows = [words.own_row(line(each), each.member_id == reader) for each in board.entries]

    def to(tab: Tab, button: str, page: int) -> str:
        """`button` keeps a tab's id apart from that of a page button that leads to the same."""
        return actions.LEADERBOARD_PAGE(board.guild_id, tab, board.game, board.period, page, button)

    heading, about = _TABS[board.tab]
    if board.tab != Tab.BALANCE:
        game = "all games" if board.game == ALL_GAMES else stored_game(board.game).title
        about += f": {game}, {PERIODS[board.period]}"
    tabs = [
        Button(label, to(tab, "tab", 0), "primary" if tab == board.tab else "secondary")
        for tab, (label, _) in _TABS.items()
    ]
    pages = paging(partial(to, board.tab, "page"), board.page, board.page + 1 < board.pages)
    return Screen(
        title="Leaderboard",
        lines=[words.plain(board.guild_name), f"{about}."],
        sections=[
            Section(heading, rows or ["Nobody yet. Try `/play`."]),
            Section("Your rank", [line(board.mine) if board.mine else "Not on this board yet."]),
        ],
        footer=words.page_of(board.page, board.pages),
        buttons=[tabs, *pages],
    )


def stats_screen(profile: Profile) -> Screen:
    member, records, points, events, titles, rivalry = profile
    by_game: dict[str, list[str]] = {}
    for game, with_bots, hands, wins, net in records:
        by_game.setdefault(stored_game(game).title, []).append(
            f"{'With bots' if with_bots else 'Among people'}: **{words.signed(net)}** in "
            f"{words.counted(hands, 'hand')}, {wins:,} won ({wins / hands:.0%})"
        )
    net, played = sum(each.net for each in records), sum(each.hands for each in records)
    overall = f"**{words.signed(net)}** in {words.counted(played, 'hand')}"
    if not played:
        advice = " Try `/play`." * (rivalry is None)
        own = "your" if rivalry is None else "their"
        overall = f"No hands for {own} own chips yet." if events else f"No hands yet.{advice}"
    sections = [*(Section(*each) for each in by_game.items()), *map(_events, events)]
    return Screen(
        title="Your statistics" if rivalry is None else f"{words.plain(member.name)}: statistics",
        lines=[words.plain(member.guild_name), overall]
        + [f"👑 {words.counted(titles, 'night')} won"] * bool(titles),
        sections=sections if rivalry is None else [_between(rivalry), *sections],
        picture=Picture.of(charts.winnings_chart, points) if points else None,
    )


def _between(rivalry: Rivalry) -> Section:
    won, lost, level = rivalry
    if not sum(rivalry):
        return Section(
            "Between you", ["You have yet to finish a table together. Try `/challenge`."]
        )
    score = "You are level at" if won == lost else "You lead" if won > lost else "You trail"
    tables = words.counted(sum(rivalry), "table")
    latest = "latest " * (sum(rivalry) == MOST_TABLES)
    about = f"By who finished ahead, at your {latest}{tables} together"
    return Section(
        "Between you",
        [f"{score} **{won}–{lost}**.", about + f"; {level} level" * bool(level) + "."],
    )


def _events(record: EventRecord) -> Section:
    heading, noun = ("Game nights", "round") if record.at_nights else ("Ranked matches", "match")
    lines = [
        f"**{record.mean_points:.0f}** points on average over {words.counted(record.played, noun)}",
        f"{words.signed(record.net)} in the events' own chips",
    ]
    return Section(heading, lines)


def history_screen(history: History) -> Screen:
    to_page = partial(actions.HISTORY_PAGE, history.guild_id)
    return Screen(
        title="Your hands",
        lines=[words.plain(history.guild_name)]
        + ["No hands yet. Try `/play`."] * (not history.hands),
        sections=[_past_hand(past) for past in history.hands],
        buttons=paging(to_page, history.page, history.more, by_date=True),
    )


def _past_hand(past: PastHand) -> Section:
    held, moves = None, past.moves
    if view := past.seen and past.seen.view:
        held, moves = view.hand, [move for seat, move in view.actions if seat == view.seat]
    parts = [
        "" if held is None else f"`{past.game.hand_text(held)}`",
        ", ".join(map(past.game.move_text, moves)),
        f"**{words.signed(past.payoff)}**" + " (practice)" * past.practice,
        "a warm-up, not scored" * past.is_warm_up,
        moment(past.ended_at),
    ]
    heading = f"{past.game.title} · Table {past.table_id} · Hand {past.number}"
    return Section(heading, [words.dotted(*parts)])

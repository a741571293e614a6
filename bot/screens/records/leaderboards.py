"""The leaderboard, and a member's own statistics and history."""

from functools import partial

from bot.screens import charts
from bot.screens.core import actions, words
from bot.screens.core.language import figure, say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, paging
from bot.services.core.transaction import moment
from bot.services.events.scoreboards import EventRecord
from bot.services.party.rivalries import MOST_TABLES, Rivalry
from bot.services.play.totals import ALL_GAMES
from bot.services.records.history import History, PastHand
from bot.services.records.leaderboards import Board, Entry, Tab
from bot.services.records.profiles import Profile
from engine.outside import stored_game
from engine.phrases import phrase

PERIODS = {
    "all": phrase("all time"),
    "month": phrase("this month"),
    "week": phrase("this week"),
    "day": phrase("today"),
}
_TABS = {
    Tab.PEOPLE: (phrase("Among people"), phrase("Net winnings from hands with no bot in them")),
    Tab.BOTS: (phrase("With bots"), phrase("Net winnings from hands with a bot in them")),
    Tab.BALANCE: (phrase("Balance"), phrase("Chips held now, not counting stakes in play")),
}


def leaderboard_screen(board: Board, is_shared: bool = False) -> Screen:
    def line(entry: Entry) -> str:
        start = f"{words.rank(entry.rank)} {words.plain(entry.name)}"
        if board.tab == Tab.BALANCE:
            return f"{start} · **{figure(entry.score)}**"
        return words.dotted(start, _net_in(entry.score, entry.hands))

    reader = board.mine.member_id if board.mine and not is_shared else None
    rows = [words.own_row(line(each), each.member_id == reader) for each in board.entries]

    def to(tab: Tab, button: str, page: int) -> str:
        """`button` keeps a tab's id apart from that of a page button that leads to the same."""
        return actions.LEADERBOARD_PAGE(board.guild_id, tab, board.game, board.period, page, button)

    heading, about = map(say, _TABS[board.tab])
    if board.tab != Tab.BALANCE:
        game = say("all games") if board.game == ALL_GAMES else say(stored_game(board.game).title)
        about += f": {game}, {say(PERIODS[board.period])}"
    tabs = [
        Button(say(label), to(tab, "tab", 0), "primary" if tab == board.tab else "secondary")
        for tab, (label, _) in _TABS.items()
    ]
    pages = paging(partial(to, board.tab, "page"), board.page, board.page + 1 < board.pages)
    return Screen(
        title=say("Leaderboard"),
        lines=[words.plain(board.guild_name), f"{about}."],
        sections=[
            Section(heading, rows or [say("Nobody yet. Try `/play`.")]),
            Section(
                say("Your rank"),
                [line(board.mine) if board.mine else say("Not on this board yet.")],
            ),
        ],
        footer=words.page_of(board.page, board.pages),
        buttons=[tabs, *pages],
    )


def stats_screen(profile: Profile) -> Screen:
    member, records, points, events, titles, rivalry = profile
    by_game: dict[str, list[str]] = {}
    for game, with_bots, hands, wins, net in records:
        company = say("With bots") if with_bots else say("Among people")
        by_game.setdefault(say(stored_game(game).title), []).append(
            say(
                "{company}: {net}, {wins:,} won ({share:.0%})",
                company=company,
                net=_net_in(net, hands),
                wins=wins,
                share=wins / hands,
            )
        )
    net, played = sum(each.net for each in records), sum(each.hands for each in records)
    if played:
        overall = _net_in(net, played)
    elif rivalry is None:
        overall = (
            say("No hands for your own chips yet.") if events else say("No hands yet. Try `/play`.")
        )
    else:
        overall = say("No hands for their own chips yet.") if events else say("No hands yet.")
    sections = [*(Section(*each) for each in by_game.items()), *map(_events, events)]
    return Screen(
        title=say("Your statistics")
        if rivalry is None
        else say("{name}: statistics", name=words.plain(member.name)),
        lines=[words.plain(member.guild_name), overall]
        + [say_plural("👑 {n:,} night won", "👑 {n:,} nights won", titles)] * bool(titles),
        sections=sections if rivalry is None else [_between(rivalry), *sections],
        picture=Picture.of(charts.winnings_chart, points) if points else None,
    )


def _net_in(net: int, hands: int) -> str:
    return say("**{chips}** in {hands}", chips=words.signed(net), hands=words.hands(hands))


def _between(rivalry: Rivalry) -> Section:
    won, lost, level = rivalry
    if not sum(rivalry):
        return Section(
            say("Between you"), [say("You have yet to finish a table together. Try `/challenge`.")]
        )
    score, met = f"{won}–{lost}", sum(rivalry)
    state = (
        say("You lead **{score}**.", score=score)
        if won > lost
        else say("You trail **{score}**.", score=score)
    )
    tables = say_plural("your {n} table together", "your {n} tables together", met)
    if met == MOST_TABLES:
        tables = say("your latest {met} tables together", met=met)
    return Section(
        say("Between you"),
        [
            say("You are level at **{score}**.", score=score) if won == lost else state,
            say("By who finished ahead, at {tables}; {level} level.", tables=tables, level=level)
            if level
            else say("By who finished ahead, at {tables}.", tables=tables),
        ],
    )


def _events(record: EventRecord) -> Section:
    heading = say("Game nights") if record.at_nights else say("Ranked matches")
    played = (words.rounds if record.at_nights else words.matches)(record.played)
    lines = [
        say(
            "**{mean_points:.0f}** points on average over {played}",
            mean_points=record.mean_points,
            played=played,
        ),
        say("{chips} in the events' own chips", chips=words.signed(record.net)),
    ]
    return Section(heading, lines)


def history_screen(history: History) -> Screen:
    to_page = partial(actions.HISTORY_PAGE, history.guild_id)
    return Screen(
        title=say("Your hands"),
        lines=[words.plain(history.guild_name)]
        + [say("No hands yet. Try `/play`.")] * (not history.hands),
        sections=[_past_hand(past) for past in history.hands],
        buttons=paging(to_page, history.page, history.more, by_date=True),
    )


def _past_hand(past: PastHand) -> Section:
    held, moves = None, past.moves
    if view := past.seen and past.seen.view:
        held, moves = view.hand, [move for seat, move in view.actions if seat == view.seat]
    parts = [
        "" if held is None else f"`{say(past.game.hand_text(held))}`",
        ", ".join(say(past.game.move_text(move)) for move in moves),
        words.spaced(f"**{words.signed(past.payoff)}**", say("(practice)") * past.practice),
        say("a warm-up, not scored") * past.is_warm_up,
        moment(past.ended_at),
    ]
    heading = say(
        "{game} · Table {table_id} · Hand {number}",
        game=past.game.title,
        table_id=past.table_id,
        number=past.number,
    )
    return Section(heading, [words.dotted(*parts)])

"""The one board: its tabs, its pages, and the tables of winnings and chips."""

from dataclasses import replace

from bot.screens.competitions import standings
from bot.screens.competitions.night_history import history_screen
from bot.screens.core import actions, words
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Button, Screen, Section, paging
from bot.services.competitions.archive import Archive, SeasonPage
from bot.services.nights.titles import History
from bot.services.play.totals import ALL_GAMES
from bot.services.records.boards import Address, Opened
from bot.services.records.leaderboards import Board, Entry, Tab
from engine.outside import stored_game
from engine.phrases import phrase

SHARE = "share"
PERIODS = {
    "all": phrase("all time"),
    "month": phrase("this month"),
    "week": phrase("this week"),
    "day": phrase("today"),
}
_ABOUT = {
    Tab.PEOPLE: (phrase("Among people"), phrase("Net winnings from hands with no bot in them")),
    Tab.BOTS: (phrase("With bots"), phrase("Net winnings from hands with a bot in them")),
    Tab.BALANCE: (phrase("Balance"), phrase("Chips held now, not counting stakes in play")),
}
_TABS = (
    (phrase("Season"), (Tab.SEASON, Tab.PAST_SEASONS)),
    (phrase("Nights"), (Tab.NIGHTS,)),
    (phrase("Winnings"), (Tab.PEOPLE, Tab.BOTS)),
    (phrase("Chips"), (Tab.BALANCE,)),
)
_OTHER_SIDE = {
    Tab.SEASON: (phrase("Past seasons"), Tab.PAST_SEASONS),
    Tab.PEOPLE: (phrase("With bots"), Tab.BOTS),
    Tab.BOTS: (phrase("Among people"), Tab.PEOPLE),
}


def board_screen(opened: Opened, is_shared: bool = False) -> Screen:
    reader, here, content = opened
    own = say("Shared by {name}", name=words.plain(reader.name)) if is_shared else say("Your rank")
    if isinstance(content, SeasonPage):
        screen, page = standings.table_screen(content, own, is_shared), content.board.page
        has_more = page + 1 < content.board.pages
    elif isinstance(content, Archive):
        screen, page, has_more = standings.archive_screen(content), content.page, content.more
    else:
        page, has_more = content.page, content.page + 1 < content.pages
        screen = (
            history_screen(content, own if is_shared else say("Your nights"))
            if isinstance(content, History)
            else _chips_screen(content, here, own, is_shared)
        )

    def to(address: Address, button: str) -> str:
        return actions.BOARD(reader.guild_id, *address, button)

    fresh = here._replace(season=0, page=0)
    tabs = [
        Button(
            say(label),
            to(fresh._replace(tab=its[0]), "tab"),
            "primary" if here.tab in its else "secondary",
        )
        for label, its in _TABS
    ]
    more = []
    if here.tab in _OTHER_SIDE:
        label, other = _OTHER_SIDE[here.tab]
        more.append(Button(say(label), to(fresh._replace(tab=other), "other")))
    if not is_shared:
        more.append(Button(say("Share"), to(here._replace(page=page), SHARE)))
    by_date = here.tab in (Tab.NIGHTS, Tab.PAST_SEASONS)
    pages = paging(lambda nth: to(here._replace(page=nth), "page"), page, has_more, by_date)
    numbers = (
        [each.season.number for each in content.titles] if isinstance(content, Archive) else []
    )
    past = [Button(str(each), to(Address(Tab.SEASON, season=each), "past")) for each in numbers]
    lines = [words.plain(reader.guild_name), *screen.lines]
    return replace(screen, lines=lines, buttons=[past[:5], past[5:], tabs, *pages, more])


def _chips_screen(board: Board, here: Address, own_heading: str, is_shared: bool) -> Screen:
    def line(entry: Entry) -> str:
        start = f"{words.rank(entry.rank)} {words.plain(entry.name)}"
        if here.tab == Tab.BALANCE:
            return f"{start} · **{figure(entry.score)}**"
        return words.dotted(start, net_in(entry.score, entry.hands))

    reader = board.mine.member_id if board.mine and not is_shared else None
    rows = [words.own_row(line(each), each.member_id == reader) for each in board.entries]
    heading, about = map(say, _ABOUT[here.tab])
    if here.tab != Tab.BALANCE:
        game = say("all games") if here.game == ALL_GAMES else say(stored_game(here.game).title)
        about += f": {game}, {say(PERIODS[here.period])}"
    return Screen(
        title=say("Chips") if here.tab == Tab.BALANCE else say("Winnings"),
        lines=[f"{about}."],
        sections=[
            Section(heading, rows or [say("Nobody yet. Try `/play`.")]),
            Section(
                own_heading, [line(board.mine) if board.mine else say("Not on this board yet.")]
            ),
        ],
        footer=words.page_of(board.page, board.pages),
    )


def net_in(net: int, hands: int) -> str:
    return say("**{chips}** in {hands}", chips=words.signed(net), hands=words.hands(hands))

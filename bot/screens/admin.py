"""What moderators see: their server's settings, and its audit log."""

from functools import partial

from bot.screens.core import actions, spreadsheets, words
from bot.screens.core.catalogues import name_of
from bot.screens.core.language import SPOKEN, figure, say, say_as
from bot.screens.core.screen import Screen, Section, paging
from bot.services.core import zones
from bot.services.core.transaction import moment
from bot.services.people.moderator_log import LONGEST_REASON, Deed, Entry, Page
from bot.services.people.servers import Settings
from engine.phrases import phrase_as
from engine.puzzles import PUZZLES

_HEADINGS = {
    Deed.SET: phrase_as("deed", "Set"),
    Deed.GRANT: phrase_as("deed", "Grant"),
    Deed.TAKE: phrase_as("deed", "Take"),
    Deed.BAR: phrase_as("deed", "Bar"),
    Deed.UNBAR: phrase_as("deed", "Unbar"),
    Deed.VOID: phrase_as("deed", "Void"),
    Deed.KICK: phrase_as("deed", "Kick"),
    Deed.END: phrase_as("deed", "End"),
    Deed.REFUND: phrase_as("deed", "Refund"),
    Deed.SEASON: phrase_as("deed", "Season"),
    Deed.NIGHT: phrase_as("deed", "Night"),
    Deed.ROUND: phrase_as("deed", "Round"),
    Deed.DISQUALIFY: phrase_as("deed", "Disqualify"),
    Deed.REINSTATE: phrase_as("deed", "Reinstate"),
    Deed.REPAIR: phrase_as("deed", "Repair"),
    Deed.UNSENT: phrase_as("deed", "Not posted"),
}


def settings_screen(settings: Settings, now: float) -> Screen:
    def days(number: int) -> str:
        return words.days(number) if number else say_as("age", "any")

    on, off = say("on"), say("off")
    daily = figure(settings.daily) if settings.daily else off
    rebuys = say("{count:,} a day", count=settings.rebuys) if settings.rebuys else off
    zone = zones.label(settings.timezone.key, now, SPOKEN.get().code)
    chips = [
        say("Starting chips: **{starting:,}**, for new members", starting=settings.starting),
        say("Daily chips: **{daily}**", daily=daily),
        say("Free rebuys: **{rebuys}**", rebuys=rebuys),
        say("Stake limit: **{stake_limit:,}**, for new tables", stake_limit=settings.stake_limit),
        say("Time zone: `{zone}`", zone=zone),
    ]
    state = on if settings.pictures else off
    language = name_of(settings.language) if settings.language else say("as the server's own")
    style = [
        say("Played **here, in the channel** by default")
        if settings.in_room
        else say("Played **by DM** by default"),
        say("Pictures: **{state}**", state=state),
        say("Language of what the channel sees: **{language}**", language=language),
    ]
    card = say("Card: **wherever people play**")
    if settings.daily_channel:
        card = say("Card: <#{daily_channel}>", daily_channel=settings.daily_channel)
    puzzle = say("Puzzle: **they take turns**")
    if settings.puzzle:
        puzzle = say("Puzzle: **{title}**", title=PUZZLES[settings.puzzle].rules.title)
    role = say("Role: **none needed**")
    if settings.lost_role:
        role = say("Role: ⚠️ **deleted**, so games are closed. Set `role`, or @everyone for none.")
    elif settings.role_id:
        role = say("Role: <@&{role_id}>", role_id=settings.role_id)
    gates = [
        role,
        say("Account age: **{days}**", days=days(settings.account_days)),
        say("Time in this server: **{days}**", days=days(settings.member_days)),
    ]
    channels = " ".join(f"<#{each}>" for each in settings.channels) or say("Anywhere")
    if settings.lost_channels:
        channels = say("⚠️ **Nowhere**: the last channel was deleted. Use `allow` or `anywhere`.")
    return Screen(
        title=say("Server settings"),
        sections=[
            Section(say("Chips and time · /admin settings"), chips),
            Section(say("Tables · /admin settings"), style),
            Section(say("The daily · /admin settings"), [puzzle, card]),
            Section(say("Who may play · /admin gates"), gates),
            Section(say("Where · /admin channels"), [channels]),
        ],
    )


def done_screen(entry: Entry) -> Screen:
    after = {
        Deed.BAR: say("They leave any table after the hand in play."),
        Deed.DISQUALIFY: say(
            "The others are scored as if they had not played, and I am telling the member. "
            "The same command with `undo:True` reverses it."
        ),
        Deed.VOID: say("I am telling those who played in it."),
    }.get(entry.deed, "")
    return Screen(
        note=words.spaced(
            say("You {deed}.", deed=_deed(entry)), after, say("It is in `/admin log`.")
        )
    )


def ruling_screen(entry: Entry, server: str) -> Screen:
    """It has no note, so it is never posted as a ping in a channel."""
    what = {
        Deed.VOID: say("A moderator voided {detail}, which you played in.", detail=entry.detail),
        Deed.DISQUALIFY: say("A moderator disqualified you from {detail}.", detail=entry.detail),
        Deed.REINSTATE: say("A moderator put you back in {detail}.", detail=entry.detail),
    }[entry.deed]
    why = say("Their reason: “{reason}”", reason=words.plain(entry.reason, LONGEST_REASON))
    return Screen(title=words.plain(server), lines=[what, why])


def notice_screen(repair: str) -> Screen:
    return Screen(note=say("Moderators: I {repair}. It is in `/admin log`.", repair=repair))


def export_screen(csv: bytes) -> Screen:
    return Screen(
        note=say("Here are the standings, newest season first."),
        document=spreadsheets.attached("standings", csv),
    )


def log_screen(log: Page) -> Screen:
    to_page = partial(actions.LOG_PAGE, log.guild_id)
    # A section each, since a page of escaped reasons is too long for one description.
    return Screen(
        title=say("Audit log"),
        lines=[] if log.entries else [say("No moderator has done anything yet.")],
        sections=[Section(say(_HEADINGS[entry.deed]), _lines(entry)) for entry in log.entries],
        footer=words.page_of(log.page, log.pages or 0),
        buttons=paging(to_page, log.page, log.page + 1 != log.pages, by_date=True),
    )


def _lines(entry: Entry) -> list[str]:
    why = f": “{words.plain(entry.reason, LONGEST_REASON)}”" if entry.reason else ""
    if entry.moderator is None:
        line = say("I {deed}", deed=_deed(entry))
    else:
        line = say_as(
            "the log", "{name} {deed}", name=words.plain(entry.moderator), deed=_deed(entry)
        )
    return [line + why, moment(entry.made_at, "f")]


def _deed(entry: Entry) -> str:
    """As it reads after the name of whoever did it."""
    detail, member = say(entry.detail), words.plain(entry.member or "")
    return {
        Deed.SET: say("set {detail}", detail=detail),
        Deed.GRANT: say("granted {detail} to {member}", detail=detail, member=member),
        Deed.TAKE: say("took {detail} from {member}", detail=detail, member=member),
        Deed.BAR: say("barred {member}", member=member),
        Deed.UNBAR: say("lifted the bar on {member}", member=member),
        Deed.VOID: say("voided {detail}", detail=detail),
        Deed.KICK: say("removed {member} from {detail}", member=member, detail=detail),
        Deed.END: say("ended {detail}", detail=detail),
        Deed.REFUND: say("refunded and closed {detail}", detail=detail),
        Deed.DISQUALIFY: say("disqualified {member} from {detail}", member=member, detail=detail),
        Deed.REINSTATE: say("put {member} back in {detail}", member=member, detail=detail),
    }.get(entry.deed, detail)

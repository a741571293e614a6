"""What moderators see: their server's settings, and its audit log."""

from functools import partial

from bot.screens.core import actions, spreadsheets, words
from bot.screens.core.screen import Screen, Section, paging
from bot.services.core import zones
from bot.services.core.transaction import moment
from bot.services.people.moderator_log import LONGEST_REASON, Deed, Entry, Page
from bot.services.people.servers import Settings

_DEEDS = {
    Deed.SET: "set {detail}",
    Deed.GRANT: "granted {detail} to {member}",
    Deed.TAKE: "took {detail} from {member}",
    Deed.BAR: "barred {member}",
    Deed.UNBAR: "lifted the bar on {member}",
    Deed.VOID: "voided {detail}",
    Deed.KICK: "removed {member} from {detail}",
    Deed.END: "ended {detail}",
    Deed.REFUND: "refunded and closed {detail}",
    Deed.DISQUALIFY: "disqualified {member} from {detail}",
    Deed.REINSTATE: "put {member} back in {detail}",
}


def settings_screen(settings: Settings, now: float) -> Screen:
    def days(number: int) -> str:
        return words.counted(number, "day") if number else "any"

    chips = [
        f"Starting chips: **{settings.starting:,}**, for new members",
        f"Daily chips: **{f'{settings.daily:,}' if settings.daily else 'off'}**",
        f"Free rebuys: **{f'{settings.rebuys:,} a day' if settings.rebuys else 'off'}**",
        f"Stake limit: **{settings.stake_limit:,}**, for new tables",
        f"Time zone: `{zones.label(settings.timezone.key, now)}`",
    ]
    style = [
        f"Played **{'here, in the channel' if settings.in_room else 'by DM'}** by default",
        f"Pictures: **{'on' if settings.pictures else 'off'}**",
    ]
    card = (
        f"In <#{settings.daily_channel}>, after each day on which anyone plays"
        if settings.daily_channel
        else "**Off**: results go where the entries came from"
    )
    gates = [
        f"Role: {f'<@&{settings.role_id}>' if settings.role_id else '**none needed**'}",
        f"Account age: **{days(settings.account_days)}**",
        f"Time in this server: **{days(settings.member_days)}**",
    ]
    channels = " ".join(f"<#{each}>" for each in settings.channels) or "Anywhere"
    return Screen(
        title="Server settings",
        sections=[
            Section("Chips and time · /admin settings", chips),
            Section("Tables · /admin settings", style),
            Section("Daily card · /admin settings", [card]),
            Section("Who may play · /admin gates", gates),
            Section("Where · /admin channels", [channels]),
        ],
    )


def done_screen(entry: Entry) -> Screen:
    after = {
        Deed.BAR: " They leave any table after the hand in play.",
        Deed.DISQUALIFY: " The others are scored as if they had not played. `undo:True` reverses "
        "it, and `past:True` is for one that has finished.",
    }.get(entry.deed, "")
    return Screen(note=f"You {_deed(entry)}.{after} It is in `/admin log`.")


def notice_screen(repair: str) -> Screen:
    return Screen(note=f"Moderators: I {repair}. It is in `/admin log`.")


def export_screen(csv: bytes) -> Screen:
    return Screen(
        note="Here are the standings, newest season first.",
        document=spreadsheets.attached("standings", csv),
    )


def log_screen(log: Page) -> Screen:
    to_page = partial(actions.LOG_PAGE, log.guild_id)
    # A section each, since a page of escaped reasons is too long for one description.
    return Screen(
        title="Audit log",
        lines=[] if log.entries else ["No moderator has done anything yet."],
        sections=[Section(entry.deed.capitalize(), _lines(entry)) for entry in log.entries],
        footer=words.page_of(log.page, log.pages),
        buttons=paging(to_page, log.page, log.page + 1 < log.pages, by_date=True),
    )


def _lines(entry: Entry) -> list[str]:
    why = f": “{words.plain(entry.reason, LONGEST_REASON)}”" if entry.reason else ""
    who = "I" if entry.moderator is None else words.plain(entry.moderator)
    return [f"{who} {_deed(entry)}{why}", moment(entry.made_at, "f")]


def _deed(entry: Entry) -> str:
    wording = _DEEDS.get(entry.deed, "{detail}")
    return wording.format(detail=entry.detail, member=words.plain(entry.member or ""))

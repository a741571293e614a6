"""The privacy policy in brief, a person's export, and erasing."""

from collections.abc import Mapping

from pydantic_core import to_json

from bot.config import PrivacyConfig
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Document, Screen, Section, Tone
from bot.screens.core.spreadsheets import LARGEST_FILE
from bot.services.people.erasures import PLACEHOLDER
from bot.services.privacy.personal_data import MOST_ROWS, Rows
from engine.phrases import phrase

_GOES = phrase(
    "Your Discord id and names, your language, your DM setting, your stars, what the shark has "
    "learnt of you, your awards and promises, and your places in nights and open rounds."
)
_STAYS = phrase(
    "Your hands, chips, season results, any bar and moderators' log entries, as “{placeholder}”, "
    "with a scrambled form of your id (a keyed hash).\nIf you use me again, they become yours "
    "again: erasing lifts no bar, wipes no season and gives no new chips.\nMessages already sent "
    "stay on Discord.",
    placeholder=PLACEHOLDER,
)


def policy_screen(privacy: PrivacyConfig) -> Screen:
    kept = say(
        "Your Discord id, username and language, your name in each server where you use me, and "
        "your chips, hands and results there. I cannot read the chat."
    )
    days = words.days(privacy.retention_days)
    until = say("Until you erase it, or {days} after I am removed from the server.", days=days)
    contact = privacy.contact or say(
        "Whoever runs this bot has given none. Ask a moderator who it is."
    )
    return Screen(
        title=say("Your data"),
        sections=[
            Section(say("What I keep"), [kept]),
            Section(say("For how long"), [until]),
            Section(say("What erasing leaves"), [say(_STAYS)]),
            Section(say("Contact"), [contact]),
        ],
        buttons=[
            [
                Button(say("Export my data"), actions.MY_DATA()),
                Button(say("Erase my data"), actions.ASK_TO_ERASE()),
            ]
        ],
    )


def confirm_screen(user: str) -> Screen:
    return Screen(
        title=say("Erase your data in every server?"),
        sections=[
            Section(say("What goes"), [say(_GOES)]),
            Section(say("What stays"), [say(_STAYS)]),
        ],
        buttons=[
            [
                Button(say("Erase it"), actions.ERASE(user), "danger"),
                Button(say("Keep it"), actions.PRIVACY()),
            ]
        ],
        tone=Tone.ACT,
    )


def erased_screen() -> Screen:
    return Screen(
        title=say("Erased"), sections=[Section(say("What stays"), [say(_STAYS)])], tone=Tone.OVER
    )


def export_screen(found: Mapping[str, Rows], largest: int = LARGEST_FILE) -> Screen:
    if not found:
        return Screen(note=say("I hold nothing about you."))
    most = MOST_ROWS
    while len(content := _as_json(found, most)) > largest and most:
        most //= 2
    note = say("Here is your data, from every server. A hand or pick still in play is left out.")
    if any(len(rows) > most for rows in found.values()):
        note += " " + (
            say(
                "To fit, each list stops at its newest {most:,} rows. For the rest, ask the "
                "contact in `/privacy`.",
                most=most,
            )
        )
    return Screen(note=note, document=Document("nashville-my-data.json", content))


def _as_json(found: Mapping[str, Rows], most: int) -> bytes:
    """The standard encoder is slow when it indents, and orjson's wider indent fits fewer rows."""
    data = {kind: rows[:most] for kind, rows in found.items()}
    cut = [kind for kind, rows in found.items() if len(rows) > most]
    return to_json({"cut_short": cut, **data}, indent=1)

"""A table before its first deal: the lobby, a challenge, and the call to play again."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone
from bot.screens.play import buttons, labels, reveal
from bot.services.play import house_players
from bot.services.play import terms as limits
from bot.services.play.tables import Status, Table
from bot.services.play.terms import Terms
from bot.services.views.snapshots import TableView
from engine import options
from engine.games import pots
from engine.opponents import NASH

PRACTICE = "**Practice:** no balance or board is touched."
_MOST_BOTS_NAMED = 3


def lobby_screen(table: TableView) -> Screen:
    terms = table.terms
    seated = [sitter for sitter in table.sitters if sitter.status == Status.SEATED]
    room = words.name_room(len(table.sitters))
    lines = [
        f"{'👑' if sitter.member_id == table.host_id else '▫️'} {words.plain(sitter.name, room)}"
        for sitter in seated
    ]
    lines += bots_to_come(terms, len(seated))
    lines += labels.onlookers(table, {sitter.member_id for sitter in seated})
    advice = ["Friends press **Join**, and the host 👑 presses **Start**.", _where(terms)]
    starts = [buttons.start(table)]
    if terms.can_do_without_bots(len(seated)):
        advice.append("Hands with a bot in them miss the main leaderboard.")
        starts.append(Button("Start without bots", actions.START_WITHOUT_BOTS(table.id), "primary"))
    elsewhere = Button(
        "Play by DM" if terms.in_room else "Play here",
        actions.SET_PLACE(table.id, int(not terms.in_room)),
    )
    settings = Button("Settings", actions.OPEN_SETTINGS(table.id))
    return Screen(
        title=labels.title(table),
        lines=_terms(table),
        sections=[
            Section(f"Players: {len(seated)} of up to {terms.most_people}", lines),
            Section("To begin", advice),
        ],
        buttons=[
            [buttons.join(table), *starts],
            [elsewhere, settings, buttons.leave(table)],
            [buttons.rules(table), buttons.fair_deal(table)],
        ],
    )


def challenge_screen(table: TableView) -> Screen:
    guest = f"<@{table.guest}>" if table.guest else "Someone"
    expires = f"It expires {labels.closes(table)}."
    answers = [
        Button("Accept", actions.ACCEPT(table.id), "success"),
        Button("Decline", actions.DECLINE(table.id)),
    ]
    return Screen(
        note=f"⚔️ {guest}, {words.plain(table.sitters[0].name)} challenges you.",
        title=labels.title(table),
        lines=[*_terms(table), _where(table.terms), expires],
        buttons=[answers, [buttons.rules(table), buttons.fair_deal(table)]],
        tone=Tone.ACT,
    )


def invitation_screen(old_id: int, lobby: Table) -> Screen:
    host = next(each.name for each in lobby.sitters if each.member_id == lobby.host_id)
    return Screen(
        note=f"{words.plain(host)} wants another game of {lobby.terms.game.title.lower()}.",
        buttons=[[Button("Play again", actions.REMATCH(old_id), "success")]],
    )


def settings_form(table_id: int, terms: Terms) -> Form:
    seats, usual = terms.game.seat_range, options.as_text(type(terms.game)())
    return Form(
        "Table settings",
        actions.CHANGE_TERMS(table_id, terms.game.key),
        [
            Field("options", "Stakes and options", usual, options.as_text(terms.game)),
            Field("hands", f"Hands (1 to {limits.MOST_HANDS})", value=str(terms.hands)),
            Field("timer", "Seconds a move (or 2m, 1h)", value=str(terms.timer)),
            Field(
                "seats",
                f"Seats ({seats[0]} to {seats[-1]})",
                "Leave empty to fit whoever joins",
                str(terms.seats or ""),
            ),
            Field("bots", "Bots for empty seats", value=", ".join(terms.bots)),
        ],
    )


def bots_to_come(terms: Terms, people: int) -> list[str]:
    bots = house_players.to_fill(terms, people)
    if not bots:
        return []
    names = [
        words.player_name(each) + f" ({words.plain(each.bot or '')})" * (each.bot != NASH)
        for each in bots[:_MOST_BOTS_NAMED]
    ]
    names += [words.counted(len(bots) - len(names), "more bot")] * (len(bots) > len(names))
    about = f", playing `{NASH}`: no habit to exploit" * all(each.bot == NASH for each in bots)
    return [f"{pots.listed(names)} will fill {words.counted(len(bots), 'seat')}{about}"]


def _terms(table: TableView) -> list[str]:
    game = table.terms.game
    about = [game.pitch, game.options_text(), words.schedule(table.terms)]
    return [*about, *[PRACTICE] * table.practice, *reveal.rivalry(table)]


def _where(terms: Terms) -> str:
    if terms.in_room:
        return "It is played here, and only you see your hand."
    return "Hands come by DM, unless you turn that off in `/settings`."

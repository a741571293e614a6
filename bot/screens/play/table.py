"""The public table message. It is drawn from a `TableView`, which holds no secret."""

from bot.screens.core import actions, words
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone
from bot.screens.play import reveal
from bot.services.play import dealer
from bot.services.play import terms as limits
from bot.services.play.tables import Ending, Phase, Sitter, Status
from bot.services.play.terms import Terms
from bot.services.views.snapshots import HandView, TableView
from engine import options
from engine.coach.lessons import LESSONS
from engine.opponents import NASH

ENDINGS: dict[Ending | None, str] = {
    Ending.FINISHED: "All hands are played.",
    Ending.ENDED: "This table was ended early.",
    Ending.DESERTED: "Everyone has left.",
    Ending.EXPIRED: "This table closed, since nobody was playing.",
    Ending.REFUNDED: "A moderator ended this table. Any hand in play was refunded.",
    Ending.FORFEITED: "Too few players are left. Whoever left or sat out places last.",
    Ending.CALLED_OFF: "This round was called off, and scores nothing.",
    Ending.UNINSTALLED: "This game was uninstalled. Any hand in play was refunded.",
    Ending.FAULT: "This table closed after a fault. Any hand in play was refunded.",
}
_SITTING_OUT = {
    Status.AWAY: "sitting out",
    Status.SHORT: "short of chips",
    Status.UNAGREED: "press **Join** to accept the new settings",
    Status.LEFT: "left",
}
PRACTICE = "**Practice:** no balance or board is touched."
_MOST_ONLOOKERS = 8


def title(table: TableView) -> str:
    if contest := table.contest:
        event = f"Round {contest.round}" if contest.night_id else "Ranked match"
        return f"{event} · {table.terms.game.title} · Table {table.id}"
    if table.terms.lesson:
        return f"Lesson · {LESSONS[table.terms.lesson].title}"
    return (
        f"{table.terms.game.title} · {'Practice table' if table.practice else 'Table'} {table.id}"
    )


def is_title_of(table: TableView, words: str) -> bool:
    """Whether it is, or ever was, the title of a public table. Only the number never changes."""
    return words.lower().endswith(f" table {table.id}")


def table_screen(table: TableView) -> Screen:
    if table.phase == Phase.LOBBY:
        return _lobby(table)
    if table.phase == Phase.CLOSED:
        return _summary(table)
    buttons = [hand_button(table)]
    if table.phase == Phase.PAUSE:
        buttons.append(skip_button(table))
    buttons += review_buttons(table.id, table.last)
    if any(sitter.status == Status.AWAY for sitter in table.sitters):
        buttons.append(back_button(table))
    return Screen(
        title=title(table),
        lines=[table.terms.game.options_text()],
        sections=[*_last_hand(table), Section(_heading(table), [*_status(table), *_roster(table)])],
        footer=f"Deal commitment {table.commitment}",
        buttons=[
            buttons,
            [*[join_button(table)] * (not table.contest), leave_button(table), rules_button(table)],
        ],
        tone=Tone.ACT if table.phase == Phase.HAND else Tone.CALM,
    )


def hand_heading(table: TableView) -> str:
    unscored = ": a warm-up, not scored" if table.hand_number <= table.warm_up else ""
    return f"Hand {table.hand_number} of {table.terms.hands}{unscored}"


def deadline(table: TableView) -> str:
    seconds = table.step_seconds or table.terms.timer or 0
    return words.deadline(table.due_at or 0, seconds)


def next_hand(table: TableView) -> str:
    return f"Next hand {words.deadline(table.due_at or 0, dealer.PAUSE_SECONDS)}."


def _closes(table: TableView) -> str:
    return words.deadline(table.due_at or 0, dealer.idle_seconds(table.terms.timer))


def hand_button(table: TableView) -> Button:
    return Button("My hand", actions.MY_HAND(table.id), "primary")


def back_button(table: TableView) -> Button:
    return Button("I'm back", actions.COME_BACK(table.id, table.terms_version), "success")


def join_button(table: TableView) -> Button:
    return Button("Join", actions.JOIN(table.id, table.terms_version), "success")


def leave_button(table: TableView) -> Button:
    return Button("Leave", actions.LEAVE(table.id))


def start_button(table: TableView) -> Button:
    return Button("Start", actions.START(table.id), "primary")


def rules_button(table: TableView) -> Button:
    return Button("Rules", actions.TABLE_RULES(table.id))


def skip_button(table: TableView) -> Button:
    return Button("Next hand", actions.SKIP_PAUSE(table.id, table.hand_number), "primary")


def review_buttons(table_id: int, last: HandView | None) -> list[Button]:
    return [Button("Review", actions.REVIEW(table_id, last.number))] if last else []


def what_next(table: TableView) -> list[Button]:
    if table.contest is None:
        return [Button("Rematch", actions.REMATCH(table.id), "success")]
    night_id, _, has_next_round = table.contest
    if night_id is None or not has_next_round:
        return []
    return [Button("Check in for the next round", actions.JOIN_NIGHT(night_id), "success")]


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


def _lobby(table: TableView) -> Screen:
    terms, game = table.terms, table.terms.game
    seated = [sitter for sitter in table.sitters if sitter.status == Status.SEATED]
    room = words.name_room(len(table.sitters))
    lines = [
        f"{'👑' if sitter.member_id == table.host_id else '▫️'} {words.plain(sitter.name, room)}"
        for sitter in seated
    ]
    if empty := terms.seats_for(len(seated)) - len(seated):
        bots = ", ".join(dict.fromkeys(terms.bots))
        bots += ", a bot with no habit to exploit," * (bots == NASH)
        lines.append(f"{words.BOT_MARK} {bots} will fill {words.counted(empty, 'seat')}")
    lines += _onlookers(table, {sitter.member_id for sitter in seated})
    advice = [
        "Friends press **Join**, and the host 👑 presses **Start**.",
        "Hands come by DM, unless you turn that off in `/settings`.",
    ]
    if table.due_at:
        advice.append(f"If nothing happens, this lobby closes {_closes(table)}.")
    return Screen(
        title=title(table),
        lines=[
            game.pitch,
            game.options_text(),
            words.schedule(terms),
            *[PRACTICE] * table.practice,
        ],
        sections=[
            Section(f"Players: {len(seated)} of up to {terms.most_people}", lines),
            Section("To begin", advice),
        ],
        footer=f"Deal commitment {table.commitment}",
        buttons=[
            [join_button(table), leave_button(table), start_button(table)],
            [rules_button(table), Button("Settings", actions.OPEN_SETTINGS(table.id))],
        ],
    )


def _summary(table: TableView) -> Screen:
    return Screen(
        title=title(table),
        lines=[ENDINGS[table.ending]],
        sections=[*_last_hand(table), reveal.standings(table)] if table.totals else [],
        footer="/verify checks that the deals were fixed in advance.\n"
        f"Deal commitment {table.commitment}\nSecret {table.secret}",
        buttons=[[*what_next(table), *review_buttons(table.id, table.last)]],
        tone=Tone.OVER,
    )


def _last_hand(table: TableView) -> list[Section]:
    return [reveal.reveal(table.terms.game, table.last)] if table.last else []


def _heading(table: TableView) -> str:
    if table.phase == Phase.HAND:
        return hand_heading(table)
    return f"Totals after hand {table.hand_number} of {table.terms.hands}"


def _status(table: TableView) -> list[str]:
    if table.phase == Phase.PAUSE:
        return [next_hand(table)]
    if table.phase == Phase.IDLE and table.suspended:
        return ["The night is paused."]
    if table.phase == Phase.IDLE:
        return [f"Everyone is sitting out. The table closes {_closes(table)} unless someone plays."]
    ending = ["The table ends after this."] if table.ending else []
    if table.hand is None or table.hand.paced:
        # The same all through, or several such tables would use up the channel's rate limit.
        return ["Under way: the players follow it in their private messages.", *ending]
    situation = reveal.situation(table.terms.game, table.hand)
    return [*situation, f"Time runs out {deadline(table)}.", *ending]


def _roster(table: TableView) -> list[str]:
    hand = table.hand or table.last
    players = hand.players if hand else ()
    sitters = {sitter.member_id: sitter for sitter in table.sitters}
    totals = {player[:3]: net for player, net in table.totals.items()}
    lines = []
    for seat, player in enumerate(players):
        mark = "▫️"
        if hand and seat in hand.moved | hand.waiting:
            mark = "✅" if seat in hand.moved else "⏳"
        name = words.player_name(player, words.name_room(len(players)))
        if player.member_id == table.host_id and not table.contest:
            name += " 👑"
        role = table.terms.game.roles[seat] if table.terms.game.roles and table.hand else ""
        remark = _remark(table, sitters[player.member_id]) if player.member_id else ""
        total = words.signed(totals.get(player[:3], 0))
        lines.append(words.dotted(f"{mark} {name}", role, f"**{total}**", remark))
    if any(player.member_id in table.without_dms for player in players):
        lines.append("📵 No DMs: press **My hand** to play here.")
    return lines + _onlookers(table, {player.member_id for player in players})


def _remark(table: TableView, sitter: Sitter) -> str:
    if sitter.kicked:
        return "removed"
    return _SITTING_OUT.get(sitter.status, "📵" if sitter.member_id in table.without_dms else "")


def _onlookers(table: TableView, shown: set[int | None]) -> list[str]:
    others = [
        each for each in table.sitters if each.member_id not in shown and each.status != Status.LEFT
    ]
    room = words.name_room(len(table.sitters))
    lines = [
        f"💤 {words.plain(each.name, room)} · "
        + _SITTING_OUT.get(each.status, "joins at the next deal")
        for each in others[:_MOST_ONLOOKERS]
    ]
    return lines + [f"…and {len(others) - len(lines)} more"] * (len(others) > len(lines))

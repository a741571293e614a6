"""The public table message. It is drawn from a `TableView`, which holds no secret."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Screen, Section, Tone
from bot.screens.play import buttons, labels, lobby, reveal
from bot.screens.play.illustrations import illustration
from bot.screens.play.summary import summary_screen
from bot.services.play.tables import Phase, Sitter, Status
from bot.services.views.table_views import SeatView, TableView


def table_screen(table: TableView) -> Screen:
    if table.phase == Phase.LOBBY:
        return lobby.lobby_screen(table) if table.guest is None else lobby.challenge_screen(table)
    if table.is_drum_roll:
        return drum_roll_screen(table)
    if table.phase == Phase.CLOSED:
        return summary_screen(table)
    game, last, picture = table.terms.game, table.last, illustration(table)
    lines = _moment(table) if last else [say(game.options_text()), *reveal.rivalry(table)]
    past = [reveal.reveal(game, last, table.story, table.has_pictures)] if last else []
    if table.terms.in_room and table.hand and last:  # The turn must fit a phone's screen.
        lines = []
        if not table.hand.follows_a_reveal:
            past, picture = [], None
        elif table.has_pictures:
            past = [reveal.reminder(game, last, table.story)]
    return Screen(
        title=labels.title(table),
        lines=lines,
        sections=[*past, Section(_heading(table), [*_status(table), *_roster(table)])],
        buttons=_buttons(table),
        tone=Tone.ACT if table.phase == Phase.HAND else Tone.CALM,
        illustration=picture,
        under_the_picture=1 if table.hand else 0,
    )


def menu_screen(table: TableView, seat: SeatView | None) -> Screen:
    """What a table in the room has no space for. It offers only what its reader can use."""
    if seat is None or seat.sitter.status == Status.LEFT:
        own = buttons.join_if_room(table)
    else:
        back = [buttons.back(table)] if seat.sitter.status == Status.AWAY else []
        own = [*back, *buttons.leave_or_stay(table, seat)]
    return Screen(
        title=labels.title(table),
        lines=[say(table.terms.game.pitch), say(table.terms.game.options_text())],
        buttons=[
            [buttons.rules(table), *buttons.review(table, table.last), buttons.fair_deal(table)],
            own,
        ],
    )


def drum_roll_screen(table: TableView) -> Screen:
    """The same for all. It has no totals, which would give the result away."""
    assert table.last is not None
    section = reveal.drum_roll(table.terms.game, table.last)
    return Screen(title=labels.title(table), sections=[section], tone=Tone.ACT)


def fair_deal_screen(table: TableView) -> Screen:
    lines = [
        say(
            "Before anyone moved, I sealed a secret from which this table's hands are dealt. I "
            "cannot swap it without changing its fingerprint, the commitment:"
        ),
        f"`{table.commitment}`",
    ]
    if table.contest and table.contest.night_id:
        lines.append(
            say("Once the night ends, **Fair deal** gives a receipt that anyone can check.")
        )
    else:
        lines.append(say("Once it closes, **Fair deal** gives a receipt that anyone can check."))
    return Screen(title=say("Fair deal · Table {number}", number=table.id), lines=lines)


def bluff_screen(table: TableView) -> Screen | None:
    """For a bluff that is shown after the table has closed."""
    hand, story = table.last, table.story
    if not (hand and story and story.hero is not None):
        return None
    who = words.player_name(hand.players[story.hero])
    return Screen(
        note="\n".join(
            [
                say("{who} shows the last hand of table {number}.", who=who, number=table.id),
                *reveal.headline(story),
            ]
        )
    )


def _buttons(table: TableView) -> list[list[Button]]:
    row = [buttons.my_hand(table)]
    if table.terms.in_room and table.hand:
        offer = table.hand.offer
        quick, other = buttons.moves(table, table.hand, offer) if offer else ([], [])
        return [*quick[:3], [*other, *row, buttons.menu(table), buttons.host(table)]]
    row += buttons.review(table, table.last)
    if any(sitter.status == Status.AWAY for sitter in table.sitters):
        row.append(buttons.back(table))
    rest = [buttons.leave(table), buttons.rules(table), buttons.fair_deal(table)]
    return [row, [*buttons.join_if_room(table), *rest, buttons.host(table)]]


def _moment(table: TableView) -> list[str]:
    return [words.big_moment(table.moment)] if table.moment else []


def _heading(table: TableView) -> str:
    if table.phase == Phase.HAND:
        return labels.hand_heading(table)
    return say(
        "Totals after hand {hand_number} of {hands}",
        hand_number=table.hand_number,
        hands=table.terms.hands,
    )


def _status(table: TableView) -> list[str]:
    if table.phase == Phase.PAUSE:
        return [say(labels.NEXT_HAND)]
    if table.phase == Phase.IDLE and table.suspended:
        return [say("The night is paused.")]
    if table.phase == Phase.IDLE:
        closes = labels.deadline(table)
        return [
            say(
                "Everyone is sitting out. The table closes {closes} unless someone plays.",
                closes=closes,
            )
        ]
    if table.hand is None:
        return []
    lines = reveal.situation(table.terms.game, table.hand)
    if table.hand.waiting:
        lines.append(say("Time runs out {deadline}.", deadline=labels.deadline(table)))
    if table.last is None and not table.terms.in_room:
        lines.append(say("📬 Hands go out by DM. **My hand** shows yours here."))
    is_last = table.ending and table.hand_number % table.terms.game.round_hands == 0
    return [*lines, say("The table ends after this.")] if is_last else lines


def _roster(table: TableView) -> list[str]:
    hand = table.hand or table.last
    players = hand.players if hand else ()
    sitters = {sitter.member_id: sitter for sitter in table.sitters}
    totals = {player[:3]: net for player, net in table.totals.items()}
    leaders = [who for who, net in totals.items() if net == max(totals.values())]
    lines = []
    for seat, player in enumerate(players):
        mark = "▫️"
        if hand and seat in hand.moved | hand.waiting:
            mark = "✅" if seat in hand.moved else "⏳"
        name = words.player_name(player, words.name_room(len(players)))
        if player.member_id == table.host_id and not table.contest:
            name += " 👑"
        role = say(table.terms.game.roles[seat]) if table.terms.game.roles and table.hand else ""
        remark = _remark(table, sitters[player.member_id]) if player.member_id else ""
        total = words.signed(totals.get(player[:3], 0))
        leads = say("leads") * (leaders == [player[:3]])
        if table.terms.in_room:
            score = f"{mark.removeprefix('▫️')}{name}\N{NO-BREAK SPACE}**{total}**"
            lines.append(words.spaced(score, leads, role and f"({role})", remark))
        else:
            lines.append(words.dotted(f"{mark} {name}", role, f"**{total}**", leads, remark))
    if table.terms.in_room:
        lines = reveal.run_on(lines)
    if any(_lacks_dms(table, player.member_id) for player in players):
        lines.append(say("📵 No DMs: press **My hand** to play here."))
    return lines + labels.onlookers(table, {player.member_id for player in players})


def _remark(table: TableView, sitter: Sitter) -> str:
    if sitter.kicked:
        return say("removed")
    if sitter.leaving and sitter.status == Status.SEATED:
        return say("leaving")
    return say(labels.SITTING_OUT.get(sitter.status, "📵" * _lacks_dms(table, sitter.member_id)))


def _lacks_dms(table: TableView, member_id: int | None) -> bool:
    return member_id in table.without_dms and not table.terms.in_room

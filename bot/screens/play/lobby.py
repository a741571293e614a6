"""A table before its first deal: the lobby, a challenge, and the call to play again."""

from bot.screens.core import actions, words
from bot.screens.core.characters import names_of
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Field, Form, Screen, Section, Tone
from bot.screens.play import buttons, labels, reveal
from bot.screens.play.summary import sitting
from bot.services.play import house_players
from bot.services.play import terms as limits
from bot.services.play.tables import Status, Table
from bot.services.play.terms import Terms
from bot.services.views.table_views import TableView
from engine import options
from engine.opponents import opponents_for
from engine.phrases import listed, phrase

PRACTICE = phrase("**Practice:** no balance or board is touched.")
_MOST_BOTS_NAMED, _MOST_CHOICES = 3, 25


def lobby_screen(table: TableView) -> Screen:
    terms = table.terms
    seated = [sitter for sitter in table.sitters if sitter.status == Status.SEATED]
    room = words.name_room(len(table.sitters))
    lines = [
        f"{'👑' if sitter.member_id == table.host_id else '▫️'} {words.plain(sitter.name, room)}"
        for sitter in seated
    ]
    bots = bots_to_come(terms.begun_by(len(seated)), len(seated))
    lines += [say("{filling}, if nobody else joins", filling=line) for line in bots]
    lines += labels.onlookers(table, {sitter.member_id for sitter in seated})
    advice = [say("Friends press **Join**, and the host 👑 presses **Start**."), _where(terms)]
    elsewhere = Button(
        say("Play by DM") if terms.in_room else say("Play here"),
        actions.SET_PLACE(table.id, int(not terms.in_room)),
    )
    settings = Button(say("Settings"), actions.OPEN_SETTINGS(table.id))
    return Screen(
        title=labels.title(table),
        lines=_terms(table),
        sections=[
            *sitting(table),
            Section(
                say(
                    "Players: {count} of up to {most_people}",
                    count=len(seated),
                    most_people=terms.most_people,
                ),
                lines,
            ),
            Section(say("To begin"), advice),
        ],
        buttons=[
            [buttons.join(table), buttons.start(table)],
            [elsewhere, settings, buttons.leave(table)],
            [buttons.rules(table), buttons.fair_deal(table), buttons.host(table)],
        ],
    )


def challenge_screen(table: TableView) -> Screen:
    guest = f"<@{table.guest}>" if table.guest else say("Someone")
    expires = say("It expires {deadline}.", deadline=labels.deadline(table))
    answers = [
        Button(say("Accept"), actions.ACCEPT(table.id), "success"),
        Button(say("Decline"), actions.DECLINE(table.id)),
    ]
    return Screen(
        note=say(
            "⚔️ {guest}, {name} challenges you.",
            guest=guest,
            name=words.plain(table.sitters[0].name),
        ),
        title=labels.title(table),
        lines=[*_terms(table), _where(table.terms), expires],
        buttons=[answers, [buttons.rules(table), buttons.fair_deal(table), buttons.host(table)]],
        tone=Tone.ACT,
    )


def invitation_screen(old: Table, lobby: Table) -> Screen:
    host = next(each.name for each in lobby.sitters if each.member_id == lobby.host_id)
    name, game = words.plain(host), lobby.terms.game
    if game.key != old.terms.game.key:
        return Screen(
            note=say("{name} picked the next game: **{game}**.", name=name, game=game.title),
            buttons=[[Button(say("Join"), actions.MOVE_ON(old.id, game.key), "success")]],
        )
    return Screen(
        note=say("{name} wants another game of {game}.", name=name, game=say(game.title).lower()),
        buttons=[[Button(say("Play again"), actions.REMATCH(old.id), "success")]],
    )


def settings_form(table_id: int, terms: Terms) -> Form:
    usual = options.as_text(type(terms.game)())
    return Form(
        say("Table settings"),
        actions.CHANGE_TERMS(table_id, terms.game.key),
        [
            Field("options", say("Stakes and options"), usual, options.as_text(terms.game)),
            Field(
                "hands",
                say("Hands (1 to {most_hands})", most_hands=limits.MOST_HANDS),
                value=str(terms.hands),
            ),
            Field("timer", say("Seconds a move (or 2m, 1h)"), value=str(terms.timer)),
            _seats_field(terms),
            _bots_field(terms),
        ],
    )


def _seats_field(terms: Terms) -> Field:
    seats, hint = terms.game.seat_range, say("Leave empty to fit whoever joins")
    label = say("Seats ({least} to {most})", least=seats[0], most=seats[-1])
    choices = [(str(each), str(each)) for each in seats if len(seats) <= _MOST_CHOICES]
    return Field("seats", label, hint, str(terms.seats or ""), choices=choices)


def _bots_field(terms: Terms) -> Field:
    """A select gives each bot once and in its own order, so any other line-up is one choice."""
    able = {
        name: f"{names_of(name)[0]}: {say(bot.about)}"
        for name, bot in opponents_for(terms.game).items()
    }
    value = ",".join(terms.bots)
    if list(terms.bots) != [name for name in able if name in terms.bots]:
        value = " ".join(terms.bots)
        able = {value: ", ".join(names_of(name)[0] for name in terms.bots)} | able
    fits = len(able) <= _MOST_CHOICES and len(value) <= actions.LONGEST_ID
    choices = list(able.items()) if fits else []
    return Field("bots", say("Bots for empty seats"), value=value, choices=choices, most=len(able))


def bots_to_come(terms: Terms, people: int) -> list[str]:
    bots = house_players.to_fill(terms, people)
    if not bots:
        return []
    names = [words.player_name(each) for each in bots[:_MOST_BOTS_NAMED]]
    if more := len(bots) - len(names):
        names.append(say_plural("{n} more bot", "{n} more bots", more))
    line = say_plural(
        "{names} will fill {n} seat", "{names} will fill {n} seats", len(bots), names=listed(names)
    )
    return [line]


def _terms(table: TableView) -> list[str]:
    game = table.terms.game
    about = [say(game.pitch), say(game.options_text()), words.schedule(table.terms)]
    return [*about, *[say(PRACTICE)] * table.practice, *reveal.rivalry(table)]


def _where(terms: Terms) -> str:
    if terms.in_room:
        return say("It is played here, and only you see your hand.")
    return say("Hands come by DM, unless you turn that off in `/settings`.")

"""A round that is open: a crowd's card, and the form for an entry."""

from functools import partial

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.list_editor import ListEditor
from bot.screens.core.screen import Button, Field, Form, Screen, Tone
from bot.screens.rounds import results
from bot.services.core.transaction import moment
from bot.services.rounds.open_rounds import OpenRound
from bot.services.rounds.results import Result
from engine.moves import Lists, Move


def closes(found: OpenRound) -> str:
    at = found.closes_at
    return say("Closes {soon}, at {hour}.", soon=moment(at), hour=moment(at, "t"))


def opened(found: OpenRound) -> str:
    return say(
        "The round is open. It closes {time}, or at **Reveal now**.", time=moment(found.closes_at)
    )


def crowd_screen(board: Result) -> Screen:
    found = board.round
    so_far = say(
        "**{entrants}** so far · hosted by {name}",
        entrants=words.entrants(board.entrants),
        name=words.plain(board.host_name),
    )
    enter = [Button(say("Enter"), actions.OPEN_ROUND_FORM(found.id), "success")]
    if isinstance(found.game.entry.space, Lists):
        enter.append(Button(say("Make a plan"), actions.EDIT_ENTRY(found.id, ""), "primary"))
    return Screen(
        title=results.title(found),
        lines=[say(found.game.entry_rule()), closes(found), so_far],
        footer=say(
            "Free, and secret until the reveal. Then the host can download who picked what."
        ),
        buttons=[[*enter, Button(say("Reveal now"), actions.REVEAL_ROUND(found.id))]],
        tone=Tone.ACT,
    )


def form(title: str, action: str, hint: str) -> Form:
    field = Field("number", say("Your secret pick"), say(hint), required=True)
    return Form(say(title), action, [field])


def editor(found: OpenRound, sent: Move | None, earlier: Move | None) -> ListEditor:
    own = {say("As sent"): sent, say("Last plan"): earlier}
    return ListEditor(
        title=results.title(found),
        ask=found.game.entry,
        own={label: move for label, move in own.items() if move is not None},
        edit=partial(actions.EDIT_ENTRY, found.id),
        type_in=partial(actions.TYPE_ENTRY_DRAFT, found.id),
        send=partial(actions.SEND_ENTRY, found.id),
        lines=[closes(found)],
    )


def entered(found: OpenRound, move: Move) -> str:
    return say(
        "✅ Your secret pick is **{pick}**. You can change it until the round closes, {time}.",
        pick=found.game.entry_text(move),
        time=moment(found.closes_at),
    )

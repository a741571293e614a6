"""A table's Host menu: what its host or a moderator may do to it."""

from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Button, Field, Form, Screen
from bot.services.people.members import Caller
from bot.services.play.tables import Status, Table

MOST_CHOICES = 25


def host_screen(table: Table, caller: Caller) -> Screen:
    lines = [say("Ending the table, or removing a player, takes effect after any hand in play.")]
    row = [Button(say("End table"), actions.END_TABLE(table.id, 0), "danger")]
    if _removable(table, caller):
        row.insert(0, Button(say("Remove a player"), actions.OPEN_KICK_FORM(table.id)))
    if caller.moderates(table.guild_id):
        lines.append(say("**End and refund** closes it at once, and gives that hand's chips back."))
        row.append(Button(say("End and refund"), actions.END_TABLE(table.id, 1), "danger"))
    title = words.dotted(say(table.terms.game.title), say("Table {number}", number=table.id))
    return Screen(title=title, lines=lines, buttons=[row])


def kick_form(table: Table, caller: Caller) -> Form | None:
    """None if there is nobody to remove."""
    choices = _removable(table, caller)
    who = Field("player", say("Who must leave?"), required=True, choices=choices)
    return Form(say("Remove a player"), actions.KICK(table.id), [who]) if choices else None


def _removable(table: Table, caller: Caller) -> list[tuple[str, str]]:
    """Each one's user and name, with those who are playing first."""
    return [
        (each.user, words.bare(each.name))
        for each in sorted(table.sitters, key=lambda each: each.status != Status.SEATED)
        if each.user and each.user != caller.user and each.status != Status.LEFT and not each.kicked
    ][:MOST_CHOICES]

"""What a night's host, or a moderator, can do to it once it is planned."""

from collections.abc import Callable

from bot.services.competitions.night_actions import member_at
from bot.services.competitions.night_hosting import read_start
from bot.services.core import when
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.nights import advancing, contests, nights, series
from bot.services.nights.nights import Night, Stage
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.play import seating
from engine.phrases import phrase

_LOGGED: dict[str, Callable[[int], str]] = {
    "start": lambda number: phrase("started game night {number}", number=number),
    "pause": lambda number: phrase("paused game night {number}", number=number),
    "resume": lambda number: phrase("resumed game night {number}", number=number),
    "skip": lambda number: phrase("skipped a round of game night {number}", number=number),
    "cancel": lambda number: phrase("cancelled game night {number}", number=number),
    "move": lambda number: phrase("moved game night {number}", number=number),
    "repeat": lambda number: phrase("kept up the nights after game night {number}", number=number),
}


@lengthy
def give_order(tx: Tx, caller: Caller, night_id: int, order: str) -> None:
    """For the host or a moderator: start, pause, resume, skip or cancel."""
    with nights.locked(tx, night_id) as night:
        member = member_at(tx, caller, night)
        _check_power(tx, caller, member, night, order)
        contest_id = nights.contest_in_play(tx, night)
        if order == "start" and advancing.awaits_its_season(tx, night):
            raise Refusal(phrase("I invite the finalists once the season's last day is scored."))
        if order == "skip" and not night.rules.is_for_all:
            raise Refusal(phrase("A knockout needs every round. You can pause it, or cancel it."))
        if order == "cancel":
            nights.cancel(tx, night, member.id)
        elif (order == "start") != (night.phase == Stage.SIGN_UP):
            raise Refusal(
                phrase("This night has already started.")
                if order == "start"
                else phrase("This night has not started.")
            )
        elif order in ("start", "skip"):
            if contest_id:
                advancing.keep_checked_in(tx, night, contest_id)
                contests.call_off(tx, contest_id)
            advancing.next_round(tx, night)
        elif night.paused == (order == "pause"):
            raise Refusal(
                phrase("This night is already paused.")
                if night.paused
                else phrase("This night is not paused.")
            )
        elif order == "pause":
            nights.pause(tx, night)
        else:
            night.paused, night.stalled, night.due_at = (
                False,
                False,
                tx.now + advancing.REFRESH_SECONDS,
            )
            if contest_id:
                contests.suspend(tx, contest_id, False)
            else:
                advancing.open_check_in(tx, night)


def move(tx: Tx, caller: Caller, night_id: int, start: str, from_now_on: bool = False) -> Night:
    """Changes the time of a night, or of those that follow it too, and tells who signed up."""
    with nights.locked(tx, night_id) as night:
        member = member_at(tx, caller, night)
        _check_power(tx, caller, member, night, "move")
        if night.phase != Stage.SIGN_UP:
            raise Refusal(
                phrase("This night has already started. To take a break, press **Host**.")
            )
        nights.reschedule(tx, night, read_start(tx, member, start), member.id)
        if from_now_on:
            home = settings_of(tx, night.guild_id).timezone
            series.anchor(night, when.zone_named(start, tx.now, home))
    return night


def keep_repeating(tx: Tx, caller: Caller, night_id: int) -> None:
    """After a night that recurs has been cancelled: has the next one planned after all."""
    with nights.locked(tx, night_id) as night:
        member = member_of(tx, caller, night.guild_id)
        _check_power(tx, caller, member, night, "repeat")
        if not night.repeat_days:
            raise Refusal(phrase("The next night is planned already."))
        night.plans_next = True


def open_to(tx: Tx, caller: Caller, night_id: int) -> tuple[Night, list[str]]:
    """A night, and what the caller may do to it now. Refuses someone who may do nothing."""
    night = nights.load(tx, night_id)
    member, deeds = member_at(tx, caller, night), ["move"]
    if night.phase != Stage.SIGN_UP:
        deeds = ["resume" if night.paused else "pause"]
        deeds += ["skip"] if night.rules.is_for_all else []
    try:
        _check_allowed(tx, caller, member, night, "cancel")
    except Refusal:
        if "resume" not in deeds:
            raise
        _check_allowed(tx, caller, member, night, "resume")
        return night, ["resume"]
    return night, [*deeds, "cancel"]


def _check_power(tx: Tx, caller: Caller, member: Member, night: Night, deed: str) -> None:
    """Refuses whoever may not do the deed, and logs a use of a moderator's power."""
    _check_allowed(tx, caller, member, night, deed)
    if member.id != night.host_id or night.is_official:
        moderator_log.record(tx, member, Deed.NIGHT, "", _LOGGED[deed](night.id))


def _check_allowed(tx: Tx, caller: Caller, member: Member, night: Night, deed: str) -> None:
    """Refuses all but the host, and moderators who have no stake."""
    if member.id == night.host_id and not night.is_official:
        standing.check_not_barred(tx, member)
        return
    if not caller.moderates(night.guild_id):
        raise Refusal(
            phrase("Only a moderator can do that.")
            if night.is_official
            else phrase("Only a moderator can do that, or the host.")
        )
    is_contested = night.finalists or nights.has_begun(tx, night)
    if is_contested and deed not in ("resume", "repeat"):
        seating.check_impartial(tx, caller, night.id)

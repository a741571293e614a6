"""A member's record, for a moderator. It states facts, and draws no conclusion."""

from bot.screens.core import words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Screen, Section
from bot.services.admin.inquiries import MOST_NAMED, NEW_DAYS, PastRound, Record, Rival
from bot.services.core.transaction import moment
from engine.outside import stored_game


def record_screen(record: Record, joined_at: float | None) -> Screen:
    lines = (
        [say("Account made {time}.", time=moment(record.created_at, "D"))]
        if record.created_at
        else []
    )
    lines += [say("Joined this server {time}.", time=moment(joined_at, "D"))] if joined_at else []
    lines += [
        say("Disqualified from {season}.", season=season.label) for season in record.struck_from
    ]
    return Screen(
        title=say("A member's record"),
        lines=[f"**{words.plain(record.name)}**", *lines],
        sections=[*_rounds(record), _dailies(record), *_entries(record)],
        footer=say(
            "Friends often meet, and newcomers have new accounts: none of this shows intent. "
            "Today's entries are secret until the close."
        ),
    )


def _rounds(record: Record) -> list[Section]:
    shared = []
    if record.shared:
        shared = [
            say("Left out, since you played too: {rounds}.", rounds=words.rounds(record.shared))
        ]
    if not record.rounds:
        return [Section(say("Game nights"), shared or [say("None.")])]
    rivals = say_plural("{n:,} different rival", "{n:,} different rivals", len(record.rivals))
    rivals_left = sum(each.left for each in record.rivals)
    lines = [
        say("{rounds} against {rivals}.", rounds=words.rounds(record.rounds), rivals=rivals),
        say(
            "Left early: {left}. A rival left early: {rivals_left}.",
            left=record.left,
            rivals_left=rivals_left,
        ),
    ]
    return [
        Section(say("Game nights"), lines + shared),
        *[Section(say("Met most"), [*map(_rival, record.rivals[:MOST_NAMED])])]
        * bool(record.rivals),
        Section(say("Latest"), [*map(_round, record.latest)]),
    ]


def _round(past: PastRound) -> str:
    chips = say("left") if past.net is None else words.signed(past.net)
    return words.dotted(
        f"`night {past.night_id} round {past.round}`" if past.night_id else "",
        say(stored_game(past.game).title),
        say("**{points:.0f}** points ({chips})", points=past.points, chips=chips),
        moment(past.ended_at) if past.ended_at else "",
    )


def _rival(rival: Rival) -> str:
    return words.dotted(
        say(
            "**{name}**: met {met}, behind in {behind}",
            name=words.plain(rival.name, 20),
            met=rival.met,
            behind=rival.behind,
        ),
        say("left {left} early", left=rival.left) * bool(rival.left),
        say("account made {time}", time=moment(rival.created_at, "d")) if rival.created_at else "",
    )


def _entries(record: Record) -> list[Section]:
    lines = [
        words.dotted(
            f"`round {each.round_id}`",
            say(each.game),
            "" if each.score is None else f"**{words.points(each.score)}**",
            say("disqualified") if each.is_struck else "",
            moment(each.closes_at),
        )
        for each in record.entries
    ]
    return [Section(say("Latest entries"), lines)] if lines else []


def _dailies(record: Record) -> Section:
    if not record.scores:
        return Section(say("Dailies"), [say("None that counted.")])
    rivals = say_plural("{n:,} rival", "{n:,} rivals", record.field)
    mean = words.points(sum(record.scores) / len(record.scores))
    lines = [
        say_plural(
            "Latest {n:,} day: **{mean}** points on average.",
            "Latest {n:,} days: **{mean}** points on average.",
            len(record.scores),
            mean=mean,
        ),
        say(
            "Accounts under {new_days} days old: {count:,} of {rivals}.",
            new_days=NEW_DAYS,
            count=len(record.newcomers),
            rivals=rivals,
        ),
        *(
            say(
                "**{name}**: {days} · made {time}",
                name=words.plain(name, 20),
                days=words.days(days),
                time=moment(at, "d"),
            )
            for name, at, days in record.newcomers[:MOST_NAMED]
        ),
    ]
    return Section(say("Dailies"), lines)

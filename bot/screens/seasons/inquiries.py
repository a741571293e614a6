"""A member's record, for a moderator. It states facts, and draws no conclusion."""

from bot.screens.core import words
from bot.screens.core.screen import Screen, Section
from bot.screens.seasons.standings import match_line
from bot.services.admin.inquiries import MOST_NAMED, NEW_DAYS, Record, Rival
from bot.services.core.transaction import moment


def record_screen(record: Record, joined_at: float | None) -> Screen:
    dates = (("Account made", record.created_at), ("Joined this server", joined_at))
    lines = [f"{what} {moment(at, 'D')}." for what, at in dates if at]
    lines += [f"Disqualified from {season.name}." for season in record.struck_from]
    return Screen(
        title="A member's record",
        lines=[f"**{words.plain(record.name)}**", *lines],
        sections=[*_matches(record), _showdowns(record)],
        footer="Friends often meet, and newcomers have new accounts: none of this shows intent. "
        "Today's entries are secret until the close.",
    )


def _matches(record: Record) -> list[Section]:
    if not record.matches:
        return [Section("Ranked matches", ["None."])]
    rivals = words.counted(len(record.rivals), "different rival")
    rivals_left = sum(each.left for each in record.rivals)
    lines = [
        f"{words.counted(record.matches, 'match')} against {rivals}.",
        f"Left early: {record.left}. A rival left early: {rivals_left}.",
    ]
    return [
        Section("Ranked matches", lines),
        *[Section("Met most", [*map(_rival, record.rivals[:MOST_NAMED])])] * bool(record.rivals),
        Section("Latest", [*map(match_line, record.latest)]),
    ]


def _rival(rival: Rival) -> str:
    return words.dotted(
        f"**{words.plain(rival.name, 20)}**: met {rival.met}, behind in {rival.behind}",
        f"left {rival.left} early" * bool(rival.left),
        f"account made {moment(rival.created_at, 'd')}" if rival.created_at else "",
    )


def _showdowns(record: Record) -> Section:
    if not record.scores:
        return Section("Showdowns", ["None that counted."])
    mean = words.points(sum(record.scores) / len(record.scores))
    lines = [
        f"Latest {words.counted(len(record.scores), 'day')}: **{mean}** points on average.",
        f"Accounts under {NEW_DAYS} days old: {len(record.newcomers):,} of "
        f"{words.counted(record.field, 'rival')}.",
        *(
            f"**{words.plain(name, 20)}**: {words.counted(days, 'day')} · made {moment(at, 'd')}"
            for name, at, days in record.newcomers[:MOST_NAMED]
        ),
    ]
    return Section("Showdowns", lines)

"""A member's statistics and history."""

from functools import partial

from bot.screens import charts
from bot.screens.competitions import standings
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Picture, Screen, Section, paging
from bot.screens.records.boards import net_in
from bot.services.core.transaction import moment
from bot.services.nights.ratings import Skill
from bot.services.party.rivalries import MOST_TABLES, Rivalry
from bot.services.records.history import History, PastHand
from bot.services.records.profiles import Profile
from engine.outside import stored_game


def stats_screen(profile: Profile) -> Screen:
    member, records, points, rivalry = (
        profile.member,
        profile.records,
        profile.winnings,
        profile.rivalry,
    )
    by_game: dict[str, list[str]] = {}
    for game, with_bots, hands, wins, net in records:
        company = say("With bots") if with_bots else say("Among people")
        by_game.setdefault(say(stored_game(game).title), []).append(
            say(
                "{company}: {net}, {wins:,} won ({share:.0%})",
                company=company,
                net=net_in(net, hands),
                wins=wins,
                share=wins / hands,
            )
        )
    net, played = sum(each.net for each in records), sum(each.hands for each in records)
    has_competed = bool(profile.rounds or profile.standing or profile.seasons_won)
    if played:
        overall = net_in(net, played)
    elif has_competed:
        overall = ""
    else:
        overall = say("No hands yet. Try `/play`.") if rivalry is None else say("No hands yet.")
    sections = [*_competitions(profile), *(Section(*each) for each in by_game.items())]
    return Screen(
        title=say("Your statistics")
        if rivalry is None
        else say("{name}: statistics", name=words.plain(member.name)),
        lines=list(filter(None, [words.plain(member.guild_name), *_titles(profile), overall])),
        sections=sections if rivalry is None else [_between(rivalry), *sections],
        picture=Picture.of(charts.winnings_chart, points) if points else None,
    )


def _between(rivalry: Rivalry) -> Section:
    won, lost, level = rivalry
    if not sum(rivalry):
        return Section(
            say("Between you"), [say("You have yet to finish a table together. Try `/challenge`.")]
        )
    score, met = f"{won}–{lost}", sum(rivalry)
    state = (
        say("You lead **{score}**.", score=score)
        if won > lost
        else say("You trail **{score}**.", score=score)
    )
    tables = say_plural("your {n} table together", "your {n} tables together", met)
    if met == MOST_TABLES:
        tables = say("your latest {met} tables together", met=met)
    return Section(
        say("Between you"),
        [
            say("You are level at **{score}**.", score=score) if won == lost else state,
            say("By who finished ahead, at {tables}; {level} level.", tables=tables, level=level)
            if level
            else say("By who finished ahead, at {tables}.", tables=tables),
        ],
    )


def _titles(profile: Profile) -> list[str]:
    won = profile.seasons_won
    lines = [say("🏆 Champion of {season}", season=standings.name(each)) for each in won[:3]]
    lines += words.and_more(len(won) - 3)
    if profile.nights_won:
        lines.append(say_plural("👑 {n:,} night won", "👑 {n:,} nights won", profile.nights_won))
    return lines


def _competitions(profile: Profile) -> list[Section]:
    sections = []
    if profile.standing:
        line = standings.line(profile.season, profile.standing)
        sections.append(Section(standings.title(profile.season), [line]))
    if record := profile.rounds:
        lines = [
            say(
                "**{mean_points:.0f}** points on average over {played}",
                mean_points=record.mean_points,
                played=words.rounds(record.played),
            ),
            say("{chips} in the events' own chips", chips=words.signed(record.net)),
        ]
        sections.append(Section(say("Game nights"), lines))
    if profile.skills:
        sections.append(Section(say("Skill ratings"), list(map(_skill, profile.skills))))
    return sections


def _skill(skill: Skill) -> str:
    mu, sigma = skill.rating
    rounds = words.rounds(skill.played)
    figures = say("**{mu:.1f}** ± {sigma:.1f} in {rounds}", mu=mu, sigma=sigma, rounds=rounds)
    caution = say("(provisional)") if skill.rating.provisional else ""
    return words.dotted(say(stored_game(skill.game).title), words.spaced(figures, caution))


def history_screen(history: History) -> Screen:
    to_page = partial(actions.HISTORY_PAGE, history.guild_id)
    return Screen(
        title=say("Your hands"),
        lines=[words.plain(history.guild_name)]
        + [say("No hands yet. Try `/play`.")] * (not history.hands),
        sections=[_past_hand(past) for past in history.hands],
        buttons=paging(to_page, history.page, history.more, by_date=True),
    )


def _past_hand(past: PastHand) -> Section:
    held, moves = None, ", ".join(say(past.game.move_text(move)) for move in past.moves)
    if view := past.seen and past.seen.view:
        held, moves = view.hand, say(past.game.seat_text(view, view.seat or 0))
    parts = [
        "" if held is None else f"`{say(past.game.hand_text(held))}`",
        moves,
        words.spaced(f"**{words.signed(past.payoff)}**", say("(practice)") * past.practice),
        say("a warm-up, not scored") * past.is_warm_up,
        moment(past.ended_at),
    ]
    heading = say(
        "{game} · Table {table_id} · Hand {number}",
        game=past.game.title,
        table_id=past.table_id,
        number=past.number,
    )
    return Section(heading, [words.dotted(*parts)])

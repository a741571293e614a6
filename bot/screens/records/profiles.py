"""A member's profile: as they see it, as another member does, and as it is shared."""

from collections.abc import Iterator
from dataclasses import replace

from bot.screens.competitions import standings
from bot.screens.core import actions, words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Picture, Screen, Section, in_rows
from bot.screens.pictures.lettering import Seat
from bot.screens.pictures.profile import Tile, profile_picture
from bot.screens.records.boards import net_in
from bot.services.nights.ratings import Skill
from bot.services.party.rivalries import MOST_TABLES, Rivalry
from bot.services.records.profiles import Profile
from engine.games import FIRST_GAME
from engine.outside import stored_game
from engine.phrases import figure

_MOST_NAMED = 3

Fact = tuple[str, Tile | None]
"""A line of the card, and how its picture shows that."""


def stats_screen(profile: Profile, in_server: bool) -> Screen:
    card, details = shared_screen(profile), [*_nights(profile), *_games(profile)]
    if profile.rivalry is not None:
        return replace(card, sections=[_between(profile.rivalry), *details])
    untried, guild_id, own = _untried(profile, in_server), profile.member.guild_id, []
    if profile.has_hands:
        own.append(Button(say("Hands"), actions.HISTORY_PAGE(guild_id, 0)))
    if card.picture and in_server:
        own.append(Button(say("Share"), actions.SHARE_PROFILE(guild_id), "primary"))
    if not card.picture:
        card = replace(card, lines=[say("Your titles, streak, stars and rivals will gather here.")])
        ways = [f"**{button.label}**: {pitch}" for button, pitch in untried]
        details.append(Section(say("Try one first"), ways))
    return replace(card, sections=details, buttons=[own, *in_rows((b for b, _ in untried), 2)])


def shared_screen(profile: Profile) -> Screen:
    """The card alone. It says nothing of any one hand, or of when they play."""
    member = profile.member
    facts = [*_standing(profile), *_titles(profile), *_at_tables(profile), *_turnout(profile)]
    tiles = [tile for _, tile in facts if tile]
    who = Seat(member.name, profile.username, member.id)
    return Screen(
        title=words.plain(member.name),
        lines=[line for line, _ in facts] or [say("Nothing to show yet.")],
        footer=words.bare(member.guild_name),
        picture=Picture.of(profile_picture, who, member.guild_name, tiles) if tiles else None,
    )


def _untried(profile: Profile, in_server: bool) -> list[tuple[Button, str]]:
    ways = []
    if not profile.stars:
        solo = Button(say("Play solo"), actions.SOLO(), "success")
        ways.append((solo, say("find a rival's habit, and win stars.")))
    if in_server and not profile.puzzles:
        puzzle = Button(say("Today's puzzle"), actions.DAILY(), "success")
        ways.append((puzzle, say("two minutes, and it starts a streak.")))
    if in_server and not (profile.records or profile.night_rounds):
        friends = Button(say("Play with friends"), actions.PLAY(FIRST_GAME), "success")
        ways.append((friends, say("open a table in this channel.")))
    return ways


def _standing(profile: Profile) -> Iterator[Fact]:
    if (own := profile.standing) and own.place:
        place, season = words.ordinal(own.place), standings.name(profile.season)
        score = standings.score(profile.season, own)
        line = say(
            "📅 **{place}** in {season} · {score} points", place=place, season=season, score=score
        )
        yield line, Tile(place, say("this season"), own.place == 1)
    now, best = profile.streak
    record = say("best streak: {days}", days=words.days(best)) if best > now else ""
    if now:
        line = say("🔥 A streak of **{days}**", days=words.days(now))
        yield words.dotted(line, record), Tile(words.days(now), say("streak"))
    elif best > 1:
        yield f"🔥 {words.opening(record)}", Tile(words.days(best), say("best streak"))
    if stars := profile.stars:
        line = say_plural(
            "⭐ **{n:,}** star on the circuit", "⭐ **{n:,}** stars on the circuit", stars
        )
        yield line, Tile(f"★ {stars}", say("on the circuit"))


def _titles(profile: Profile) -> Iterator[Fact]:
    if won := profile.seasons_won:
        names = ", ".join(standings.name(each) for each in won[:_MOST_NAMED])
        line = say("🏆 Champion of {season}", season=names)
        caption = say_plural("season won", "seasons won", len(won))
        more = words.and_more(len(won) - _MOST_NAMED)
        yield words.spaced(line, *more), Tile(f"♛ {len(won)}", caption, True)
    if nights := profile.nights_won:
        line = say_plural("👑 {n:,} night won", "👑 {n:,} nights won", nights)
        yield line, Tile(f"♛ {nights}", say_plural("night won", "nights won", nights), True)


def _at_tables(profile: Profile) -> Iterator[Fact]:
    if played := sum(each.hands for each in profile.records):
        net = sum(each.net for each in profile.records)
        caption = say("chips in {hands}", hands=words.hands(played))
        tile = Tile(words.signed(net), caption) if net else Tile(words.hands(played), say("played"))
        yield f"💰 {net_in(net, played)}", tile
    awards, kept, made = profile.honours
    if awards:
        named = [say(title) + (f" ×{n}" if n > 1 else "") for title, n in awards.items()]
        line = words.spaced(
            ", ".join(named[:_MOST_NAMED]), *words.and_more(len(named) - _MOST_NAMED)
        )
        count = say_plural("{n:,} award", "{n:,} awards", sum(awards.values()))
        yield f"🏅 {line}", Tile(count, named[0])
    if made:
        line = say("🤝 Promises kept: **{kept:,}** of {made:,}", kept=kept, made=made)
        yield line, Tile(figure(kept / made, ".0%"), say("of promises kept"))
    if rival := profile.closest_rival:
        score = f"{rival.score.won}–{rival.score.lost}"
        name, label = words.plain(rival.name), Seat(rival.name, rival.username, 0).label
        line = say("⚔️ Closest rival: {name}", name=name)
        if rival.score.won or rival.score.lost:
            yield words.dotted(line, f"**{score}**"), Tile(score, say("against {name}", name=label))
        else:
            yield line, Tile(label, say("closest rival"))


def _turnout(profile: Profile) -> Iterator[Fact]:
    """What they have joined in, whether or not it has brought a result yet."""
    counts = []
    if profile.puzzles:
        counts.append(say_plural("{n:,} puzzle", "{n:,} puzzles", profile.puzzles))
    if rounds := profile.crowd_rounds + (
        profile.night_rounds.played if profile.night_rounds else 0
    ):
        counts.append(words.rounds(rounds))
    if counts:
        yield say("🎲 Played: {counts}", counts=", ".join(counts)), Tile(counts[0], say("played"))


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


def _games(profile: Profile) -> list[Section]:
    by_game: dict[str, list[str]] = {}
    for game, with_bots, hands, wins, net in profile.records:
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
    return [Section(*each) for each in by_game.items()]


def _nights(profile: Profile) -> list[Section]:
    sections = []
    if record := profile.night_rounds:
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

"""What a knockout's scoreboard, round posts and podium say in place of points."""

from collections.abc import Mapping

from bot.screens.core import words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Section
from bot.services.events.brackets import TIE_BREAKS, Berth, Bracket, Match
from engine.phrases import phrase

MOST_SHOWN = 16
RULES = phrase(
    "More chips goes through. A level match gets up to {tie_breaks} short tie-breaks, and then "
    "goes to the higher seed. Whoever is absent or leaves is out.",
    tie_breaks=TIE_BREAKS,
)


def matches(bracket: Bracket, number: int, nets: Mapping[int, int] | None = None) -> Section:
    found = [match for match in bracket.matches(number) if match.sides[1:]]
    byes = [match.sides[0].name for match in bracket.matches(number) if not match.sides[1:]]
    lines = [_line(match, nets or {}) for match in found[:MOST_SHOWN]]
    lines += words.and_more(len(found) - MOST_SHOWN)
    lines += [say("▫️ Byes: {names}", names=words.winners(byes, 8))] * bool(byes)
    several = {1: say("Semi-finals"), 2: say("Quarter-finals")}.get(bracket.rounds - number)
    return Section(several or words.opening(words.stage(number, bracket.rounds)), lines)


def outcome(bracket: Bracket) -> list[str]:
    if bracket.champion is None:
        return [say("It ended before its final, so there is no champion.")]
    ((_, finalists, champion),) = bracket.matches(bracket.rounds)
    runner_up = next(each for each in finalists if each != champion)
    lines = [
        say(
            "🏆 **{name}** won the final, over {rival}.",
            name=_name(bracket.champion),
            rival=_name(runner_up),
        )
    ]
    semis = bracket.matches(bracket.rounds - 1) if bracket.rounds > 1 else []
    third = [side.name for match in semis for side in match.sides if side != match.winner]
    return lines + [
        say_plural(
            "🥉 {names} reached the semi-finals.",
            "🥉 {names} reached the semi-finals.",
            len(third),
            names=words.winners(third),
        )
    ] * bool(third)


def _line(match: Match, nets: Mapping[int, int]) -> str:
    first, second = sorted(match.sides, key=lambda side: side != match.winner)
    if match.winner:
        return say("✅ **{name}** over {rival}", name=_name(first), rival=_name(second))
    ahead = max(match.sides, key=lambda side: nets.get(side.member_id, 0))
    lead = nets.get(ahead.member_id, 0)
    state = f"{_name(ahead)} {words.signed(lead)}" * (lead > 0)
    return words.dotted(
        say("⚔️ {name} against {rival}", name=_name(first), rival=_name(second)), state
    )


def _name(berth: Berth) -> str:
    return words.plain(berth.name, 20)

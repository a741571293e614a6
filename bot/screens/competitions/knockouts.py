"""What a knockout's scoreboard, round posts and podium say in place of points."""

from collections.abc import Mapping

from bot.screens.core import words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Section
from bot.services.competitions.scoreboards import Draw
from engine.formats.knockout import TIE_BREAKS, Match
from engine.phrases import phrase

MOST_SHOWN = 16
RULES = phrase(
    "More chips goes through. A level match gets up to {tie_breaks} short tie-breaks, and then "
    "goes to the higher seed. Whoever is absent or leaves is out.",
    tie_breaks=TIE_BREAKS,
)


def byes(draw: Draw, number: int) -> list[int]:
    """The members who have no rival in a round."""
    return [match.sides[0].player for match in draw.bracket.matches(number) if not match.sides[1:]]


def matches(draw: Draw, number: int, nets: Mapping[int, int] | None = None) -> Section:
    bracket = draw.bracket
    found = [match for match in bracket.matches(number) if match.sides[1:]]
    lines = [_line(draw, match, nets or {}) for match in found[:MOST_SHOWN]]
    lines += words.and_more(len(found) - MOST_SHOWN)
    if alone := [draw.names[each][0] for each in byes(draw, number) if each in draw.names]:
        lines.append(say("▫️ Byes: {names}", names=words.winners(alone, 8)))
    several = {1: say("Semi-finals"), 2: say("Quarter-finals")}.get(bracket.rounds - number)
    return Section(several or words.opening(words.stage(number, bracket.rounds)), lines)


def outcome(draw: Draw) -> list[str]:
    bracket = draw.bracket
    if not bracket.is_finished:
        return [say("It ended before its final, so there is no champion.")]
    if draw.champion is None:
        return [say("Its result does not stand, so nobody won it.")]
    ((finalists, winner),) = bracket.matches(bracket.rounds)
    name = _name(draw, draw.champion)
    if winner and winner.player == draw.champion:
        rival = next(_name(draw, each.player) for each in finalists if each != winner)
        lines = [say("🏆 **{name}** won the final, over {rival}.", name=name, rival=rival)]
    else:
        lines = [say("🏆 **{name}** wins, as the best placed who may.", name=name)]
    semis = bracket.matches(bracket.rounds - 1) if bracket.rounds > 1 else []
    beaten = [side.player for match in semis for side in match.sides if side != match.winner]
    if third := [
        draw.names[who][0] for who in beaten if who in draw.names and who != draw.champion
    ]:
        lines.append(
            say_plural(
                "🥉 {names} reached the semi-finals.",
                "🥉 {names} reached the semi-finals.",
                len(third),
                names=words.winners(third),
            )
        )
    return lines


def _line(draw: Draw, match: Match, nets: Mapping[int, int]) -> str:
    sides = sorted(match.sides, key=lambda side: side != match.winner)
    first, second = (_name(draw, side.player) for side in sides)
    if match.winner:
        return say("✅ **{name}** over {rival}", name=first, rival=second)
    ahead = max((side.player for side in sides), key=lambda each: nets.get(each, 0))
    lead = nets.get(ahead, 0)
    state = f"{_name(draw, ahead)} {words.signed(lead)}" if lead > 0 else ""
    return words.dotted(say("⚔️ {name} against {rival}", name=first, rival=second), state)


def _name(draw: Draw, player: int) -> str:
    return words.plain(draw.names[player][0], 20) if player in draw.names else say(words.WITHDRAWN)

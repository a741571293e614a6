"""What a knockout's scoreboard, round posts and podium say in place of points."""

from collections.abc import Mapping

from bot.screens.core import words
from bot.screens.core.screen import Section
from bot.services.events.brackets import TIE_BREAKS, Berth, Bracket, Match

MOST_SHOWN = 16
RULES = (
    f"More chips goes through. A level match gets up to {TIE_BREAKS} short tie-breaks, and then "
    "goes to the higher seed. Whoever is absent or leaves is out."
)


def matches(bracket: Bracket, number: int, nets: Mapping[int, int] | None = None) -> Section:
    found = [match for match in bracket.matches(number) if match.sides[1:]]
    byes = [match.sides[0].name for match in bracket.matches(number) if not match.sides[1:]]
    lines = [_line(match, nets or {}) for match in found[:MOST_SHOWN]]
    lines += [f"…and {len(found) - MOST_SHOWN:,} more."] * (len(found) > MOST_SHOWN)
    lines += [f"▫️ Byes: {words.winners(byes, 8)}"] * bool(byes)
    stage = words.opening(words.stage(number, bracket.rounds))
    return Section(stage + "s" * (bracket.rounds - number in (1, 2)), lines)


def outcome(bracket: Bracket) -> list[str]:
    if bracket.champion is None:
        return ["It ended before its final, so there is no champion."]
    ((_, finalists, champion),) = bracket.matches(bracket.rounds)
    runner_up = next(each for each in finalists if each != champion)
    lines = [f"🏆 **{_name(bracket.champion)}** won the final, over {_name(runner_up)}."]
    semis = bracket.matches(bracket.rounds - 1) if bracket.rounds > 1 else []
    third = [side.name for match in semis for side in match.sides if side != match.winner]
    return lines + [f"🥉 {words.winners(third)} reached the semi-finals."] * bool(third)


def _line(match: Match, nets: Mapping[int, int]) -> str:
    first, second = sorted(match.sides, key=lambda side: side != match.winner)
    if match.winner:
        return f"✅ **{_name(first)}** over {_name(second)}"
    ahead = max(match.sides, key=lambda side: nets.get(side.member_id, 0))
    lead = nets.get(ahead.member_id, 0)
    state = f"{_name(ahead)} {words.signed(lead)}" * (lead > 0)
    return words.dotted(f"⚔️ {_name(first)} against {_name(second)}", state)


def _name(berth: Berth) -> str:
    return words.plain(berth.name, 20)

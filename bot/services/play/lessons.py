"""A stage of the circuit as a table, and each person's stars. Its stored name is a lesson."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import case, select

from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.services.people.members import Caller
from bot.services.play import hands
from bot.services.play.tables import Table
from bot.services.play.terms import Terms
from bot.storage.schema import lessons, people
from engine.circuit.stages import STAGES
from engine.circuit.stars import MOST_STARS, debrief, grade

TIMER = 600  # Time to think, and still within the life of a private message's token.


class Stars(NamedTuple):
    earned: int
    most: int


def terms_of(key: str) -> Terms:
    stage = STAGES[key]
    return Terms(stage.game, stage.seats, stage.hands, TIMER, stage.bots, lesson=key)


def conclude(tx: Tx, table: Table) -> None:
    """Grades a finished stage, and debriefs its player. Their best result is kept."""
    terms, (learner,) = table.terms, table.sitters
    assert terms.lesson
    stage = STAGES[terms.lesson]
    played = hands.numbered(tx, table.id, 1, terms.hands)
    sides = tuple(hand.side_of(terms.game, learner.member_id) for hand in played)
    result = tx.policies.result(grade, stage, sides, wanted_by=learner.member_id)
    learner.remark = stored(debrief(stage, result))
    stars, passed = result.stars, result.stars > 0
    keep_best = {
        "stars": case((lessons.c.stars > stars, lessons.c.stars), else_=stars),
        "passed": True if passed else lessons.c.passed,
    }
    mine = {"person_id": learner.person_id, "lesson": terms.lesson}
    tx.put(lessons, keep_best, **mine, stars=stars, passed=passed)


def progress(tx: Tx, caller: Caller) -> dict[str, int]:
    """The best stars at each stage that was finished."""
    mine = select(lessons.c.lesson, lessons.c.stars).join(people).filter_by(user=caller.user)
    return {row.lesson: row.stars for row in tx.run(mine)}


def stars_of(tx: Tx, person_id: int) -> Stars:
    mine = select(lessons.c.lesson, lessons.c.stars).filter_by(person_id=person_id)
    return total({row.lesson: row.stars for row in tx.run(mine)})


def total(stars: Mapping[str, int]) -> Stars:
    return Stars(sum(stars.values()), MOST_STARS * len(STAGES))


def next_stage(stars: Mapping[str, int]) -> str:
    """The first with no star. Once all are passed, it is the first with the fewest."""
    return min(STAGES, key=lambda key: stars.get(key, 0))

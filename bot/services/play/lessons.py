"""A lesson's terms, its debrief, and each person's progress."""

from sqlalchemy import select

from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.services.people.members import Caller
from bot.services.play import hands
from bot.services.play.tables import Table
from bot.services.play.terms import Terms
from bot.storage.schema import lessons, people
from engine.coach.lessons import LESSONS
from engine.phrases import joined, phrase

TIMER = 600  # Time to think, and still within the life of a private message's token.


def terms_of(key: str) -> Terms:
    lesson = LESSONS[key]
    return Terms(lesson.game, len(lesson.bots) + 1, lesson.hands, TIMER, lesson.bots, lesson=key)


def conclude(tx: Tx, table: Table) -> None:
    """Debriefs the learner of a finished lesson. A pass is kept for good."""
    terms, (learner,) = table.terms, table.sitters
    assert terms.lesson and terms.seats
    played = [
        hand.side_of(terms.game, learner.member_id)
        for hand in hands.numbered(tx, table.id, 1, terms.hands)
    ]
    equilibrium = tx.policies.get(terms.game, terms.seats, wanted_by=table.host_id)
    passed, lines = LESSONS[terms.lesson].debrief(equilibrium, played)
    mark = phrase("✅ **Lesson passed.**") if passed else phrase("**Not quite yet.**")
    learner.remark = stored(joined("\n", [mark, *lines]))
    keep_best = {"passed": True if passed else lessons.c.passed}
    tx.put(lessons, keep_best, person_id=learner.person_id, lesson=terms.lesson, passed=passed)


def progress(tx: Tx, caller: Caller) -> dict[str, bool]:
    """Whether each lesson that was finished has been passed."""
    mine = select(lessons.c.lesson, lessons.c.passed).join(people).filter_by(user=caller.user)
    return {row.lesson: row.passed for row in tx.run(mine)}

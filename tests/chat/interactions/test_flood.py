from bot.chat.interactions.flood import BURST, MOST_REMEMBERED, FloodGuard


def test_a_flooder_stays_slowed_among_more_members_than_are_remembered():
    guard = FloodGuard()
    assert all(guard.allows("flooder", 0) for _ in range(BURST))
    for other in range(2 * MOST_REMEMBERED):
        assert guard.allows(str(other), 0) and not guard.allows("flooder", 0)
    assert guard.allows("flooder", 1)

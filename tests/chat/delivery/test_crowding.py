from bot.chat.delivery.crowding import BUSY_SECONDS, Crowding


def test_a_subject_counts_once_until_it_has_been_quiet_by_the_given_clock():
    now = 0
    crowding = Crowding(lambda: now)
    for subject in "abb":
        crowding.note(subject)
    assert crowding.count() == 2
    now = BUSY_SECONDS / 2
    crowding.note("a")
    now = BUSY_SECONDS * 1.1
    assert crowding.count() == 1

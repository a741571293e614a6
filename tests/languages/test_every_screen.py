"""Plays the scenes that have every screen in them, in the pseudo-locale."""

import pytest

from bot.screens.core.language import say, speaking
from tests.languages import pseudo
from tests.screenshots.scenes import SCENES


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENES)
async def test_no_screen_has_english_or_is_too_long(name, config):
    shown = []

    async def shoot(screen, *_):
        shown.append(screen)

    async with pseudo.disguised_server(config) as server:
        await SCENES[name](server, shoot)
    assert shown


def test_the_watch_finds_a_bypass_and_a_label_that_has_grown_too_long():
    with pseudo.watching() as watch, speaking(pseudo.CODE):
        watch.sent({"content": say("Page {page:,} of {pages:,}", page=1, pages=2)})
        assert watch.faults == []
        watch.sent({"content": say("round of {players}", players="eight")})
        assert watch.faults == ["['eight'] in 'round of eight'"]
        watch.sent({"title": say("That is too fast for me. Wait a second, and try again.")})
    assert watch.faults[0].startswith("form title")

from bot.chat import commands
from bot.chat.delivery.bulletins import WRITERS
from bot.chat.interactions.controls import HANDLERS
from bot.screens.core import actions
from bot.services.posts.outbox import Topic


def test_every_action_has_a_handler_and_every_topic_a_writer():
    assert commands.COMMANDS  # Importing them registers both.
    declared = [each.name for each in vars(actions).values() if isinstance(each, actions.Action)]
    assert sorted(declared) == sorted(HANDLERS)
    assert set(Topic) == set(WRITERS)

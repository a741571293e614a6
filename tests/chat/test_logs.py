import logging

from bot.chat.logs import WithoutTokens


def test_no_token_is_logged_even_inside_an_error():
    error = OSError("PATCH /webhooks/1/aW50-ZX.x/messages/@original, {'Authorization': 'Bot a.b'}")
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (OSError, error, None)})
    assert (
        WithoutTokens("a.b")
        .format(record)
        .endswith("PATCH /webhooks/1/[token]/messages/@original, {'Authorization': 'Bot [token]'}")
    )

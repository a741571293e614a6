"""What the wire tests, which send all their answers through it, cannot see."""

import json
import socket
import traceback
from io import BytesIO
from types import SimpleNamespace

import aiohttp
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.http import Route

from bot.chat.api.internals import ORIGINAL, Token
from bot.chat.api.token_session import TokenSession

SECRET = "a-token-that-no-log-may-show"


@pytest.fixture
def token():
    session = TokenSession("DiscordBot (nashville, 1)")
    return Token(SimpleNamespace(application_id=1, token_session=session), SECRET)


@pytest.fixture
async def replies(monkeypatch):
    """What the server says next, as functions of the request."""

    async def reply(request):
        return await queued.pop(0)(request)

    queued, app = [], web.Application()
    app.router.add_route("*", "/{path:.*}", reply)
    async with TestServer(app) as server:
        monkeypatch.setattr(Route, "BASE", str(server.make_url("")).rstrip("/"))
        yield queued


async def test_words_and_files_arrive_whole_and_past_any_proxy(token, replies, monkeypatch):
    async def echo(request):
        form = await request.post()
        words, file = json.loads(form["payload_json"])["content"], form["files[0]"].file.read()
        return web.Response(text=f"{request.headers['User-Agent']} {words} {file.hex()}")

    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "")
    replies.append(echo)
    png = bytes(range(256))
    said = await token.edit(ORIGINAL, {"content": "Zoë"}, [discord.File(BytesIO(png), "a.png")])
    assert said == f"DiscordBot (nashville, 1) Zoë {png.hex()}"


async def test_a_refusal_from_in_front_of_discord_is_an_http_error(token, replies):
    async def blocked(_):
        return web.Response(status=403, text="<html>Blocked</html>", content_type="text/html")

    replies.append(blocked)
    with pytest.raises(discord.Forbidden, match=r"403 Forbidden.*Blocked"):
        await token.delete(ORIGINAL)


async def test_a_failed_connection_does_not_name_the_token(token, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(aiohttp.ClientError) as failure:
            await token.delete(ORIGINAL)
    assert SECRET not in "".join(traceback.format_exception(failure.value))

"""The benchmarks prove nothing unless the stand-in refuses what Discord would."""

import aiohttp
import pytest

from tests.wire.stand_in import EPHEMERAL, TOKEN, StandIn

GUILDS = [0 << 22 | 5, 1 << 22, 2 << 22]


@pytest.fixture
async def discord():
    async with StandIn(GUILDS) as stand_in:
        yield stand_in


@pytest.fixture
async def http(discord):
    address, login = discord.environment["NASHVILLE_API_URL"], {"Authorization": f"Bot {TOKEN}"}
    async with aiohttp.ClientSession(f"{address}/", headers=login) as session:
        yield session


async def code(sending):
    return (await (await sending).json()).get("code")


async def connect(discord, http, op, **data):
    socket = await http.ws_connect(discord.gateway.address)
    await socket.receive_json()
    await socket.send_json({"op": op, "d": {"token": TOKEN, **data}})
    return socket


async def test_a_channel_takes_five_writes(discord, http):
    sent = [await http.post("channels/1/messages", json={"content": "a"}) for _ in range(6)]
    assert [each.headers["X-RateLimit-Remaining"] for each in sent] == list("432100")
    assert (sent[-1].status, "Via" in sent[-1].headers) == (429, True)
    assert (discord.counted, discord.rate_limited) == (6, 1)
    discord.rate_limits = False
    assert (await http.post("channels/1/messages", json={"content": "a"})).status == 200


async def test_what_is_too_large_is_refused_and_recorded(discord, http):
    row = {"type": 1, "components": [{"type": 2, "custom_id": "x" * 101}] * 2}
    body = {"content": "x" * 2001, "embeds": [{"description": "x" * 4000}] * 2, "components": [row]}
    assert await code(http.post("channels/1/messages", json=body)) == 50035
    broken = {each.partition(":")[0] for each in discord.oversized}
    assert broken == {"content", "embed text", "custom_id", "repeats of a custom_id"}


async def test_an_interaction_is_answered_once_and_in_time(discord, http):
    late, sent = [await discord.slash(1, 5, 1, "help") for _ in range(2)]
    discord.interactions[late.token].sent_at -= 4
    body = {"type": 4, "data": {"content": "a"}}
    answers = [f"interactions/1/{each.token}/callback?with_response=1" for each in (late, sent)]
    codes = [await code(http.post(each, json=body)) for each in (*answers, answers[1])]
    assert codes == [10062, None, 40060]
    discord.token_seconds = 0
    assert await code(http.post(f"webhooks/1/{sent.token}", json=body["data"])) == 50027
    assert discord.counted == 0


async def test_a_shard_gets_its_own_guilds_and_what_it_missed(discord, http):
    socket = await connect(discord, http, 2, shard=[1, 2])
    ready, created = await socket.receive_json(), await socket.receive_json()
    assert [each["id"] for each in (*ready["d"]["guilds"], created["d"])] == [str(GUILDS[1])] * 2
    await socket.close(code=4000)
    _, missed, _ = [await discord.slash(1, guild, 1, "help") for guild in (None, *GUILDS[1:])]
    socket = await connect(discord, http, 6, session_id=ready["d"]["session_id"], seq=created["s"])
    assert (await socket.receive_json())["d"]["token"] == missed.token
    assert (await socket.receive_json())["t"] == "RESUMED"
    assert discord.identified == {1: 1}


async def test_dead_tokens_and_their_private_messages_are_forgotten(discord, http, monkeypatch):
    old = await discord.slash(1, 5, 1, "help")
    body = {"type": 4, "data": {"content": "a", "flags": EPHEMERAL}}
    await http.post(f"interactions/1/{old.token}/callback", json=body)
    assert discord.messages[1]
    monkeypatch.setattr("tests.wire.stand_in.TIDY_SECONDS", 0)
    discord.token_seconds = 0
    new = await discord.slash(1, 5, 1, "help")
    assert (list(discord.interactions), discord.messages[1]) == ([new.token], {})

"""The benchmarks prove nothing unless the stand-in refuses what Discord would."""

import asyncio
import json
import time
from datetime import datetime

import aiohttp
import pytest

from tests.wire.parts.servers import EVERYONE, PRIVATE_THREAD, VIEW, bits
from tests.wire.stand_in import EPHEMERAL, TOKEN, StandIn
from tests.wire.typed import Role, User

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


@pytest.fixture
async def hear(discord, http):
    """Logs in, in a server with a channel and a role, and returns a reader of the next event."""
    discord.add_channel(5, 50)
    discord.add_role(5, 7)
    socket = await connect(discord, http, 2)

    async def next_event(name):
        while (frame := await socket.receive_json())["t"] != name:
            pass
        return frame["d"]

    await next_event("READY")
    return next_event


async def answer(http, token, kind=4, **data):
    return await http.post(f"interactions/1/{token}/callback", json={"type": kind, "data": data})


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


async def test_a_slow_one_delays_every_request_even_by_a_token():
    async with StandIn(slow=True) as discord, aiohttp.ClientSession() as http:
        address, sent = discord.environment["NASHVILLE_API_URL"], await discord.slash(1, 5, 1, "a")

        async def seconds(path):
            start = time.monotonic()
            await http.post(f"{address}/{path}", json={"type": 5})
            return time.monotonic() - start

        paths = f"interactions/1/{sent.token}/callback", "webhooks/1/a", "channels/1/messages"
        assert min(await asyncio.gather(*map(seconds, paths))) >= 0.15


async def test_a_token_takes_five_requests_and_another_has_its_own(discord, http):
    one, other = [(await discord.slash(1, 5, 1, "help")).token for _ in range(2)]
    for token in (one, other):
        await answer(http, token, content="a")
    sent = [await http.patch(f"webhooks/1/{one}/messages/@original", json={}) for _ in range(6)]
    assert [each.headers["X-RateLimit-Remaining"] for each in sent] == list("432100")
    assert [each.status for each in sent] == [200] * 5 + [429]
    assert 0 < (await sent[-1].json())["retry_after"] <= 2
    assert (await http.post(f"webhooks/1/{other}", json={})).status == 200
    discord.token_limit = False
    assert (await http.post(f"webhooks/1/{one}", json={})).status == 200
    assert (discord.counted, discord.rate_limited) == (0, 1)
    discord.age_tokens(17 * 60)
    assert await code(http.post(f"webhooks/1/{one}", json={})) == 50027


async def test_opening_dms_is_refused_when_too_fast_or_on_demand(discord, http):
    def open_dm(user):
        return code(http.post("users/@me/channels", json={"recipient_id": user}))

    discord.new_dms_a_minute = 2
    assert [await open_dm(user) for user in (1, 2, 3)] == [None, None, 40003]
    discord.new_dms_a_minute = 100
    for discord.dm_refusal in (20026, 40003, None):
        assert await open_dm(4) == discord.dm_refusal
    assert (list(discord.dm_channels), discord.refusals) == ([1, 2, 4], {40003: 2, 20026: 1})


async def test_a_server_that_takes_no_uploads_still_takes_text(discord, http):
    def upload(path, body):
        form = aiohttp.FormData({"payload_json": json.dumps(body)})
        form.add_field("files[0]", b"picture", filename="chart.png")
        return code(http.post(path, data=form))

    discord.servers[5].takes_uploads = False
    token = (await discord.slash(1, 5, 50, "stats")).token
    assert await upload(f"interactions/1/{token}/callback", {"type": 4, "data": {}}) == 400001
    assert (await answer(http, token, content="a")).status == 204
    paths = f"webhooks/1/{token}", "channels/50/messages", "channels/51/messages"
    assert [await upload(path, {}) for path in paths] == [400001, 400001, None]


async def test_an_old_message_takes_few_edits(discord, http):
    discord.rate_limits = False
    for discord.backdating, last in [(3500, (200, None)), (3700, (429, 30046))]:
        path = f"channels/1/messages/{discord.create(1, {})['id']}"
        edits = [await http.patch(path, json={"content": "a"}) for _ in range(4)]
        outcomes = [(each.status, (await each.json()).get("code")) for each in edits]
        assert outcomes == [(200, None)] * 3 + [last]


async def test_anyone_is_a_member_until_they_leave(discord, http):
    member, path = discord.member(5, 11), "guilds/5/members/11"
    member.nick, member.timed_out_until = "Ann", 2_000_000_000
    discord.add_role(5, 7)
    assert (await http.put(f"{path}/roles/7")).status == 204
    assert await code(http.put(f"{path}/roles/8")) == 10011
    found = await (await http.get(path)).json()
    assert (found["nick"], found["roles"]) == ("Ann", ["7"])
    times = [found["joined_at"], found["communication_disabled_until"]]
    stamps = [datetime.fromisoformat(each).timestamp() for each in times]
    assert stamps == [member.joined_at, member.timed_out_until]
    await http.delete(f"{path}/roles/7")
    assert not member.roles
    member.is_present = False
    assert [await code(http.get(path)), await code(http.put(f"{path}/roles/7"))] == [10007] * 2
    assert await code(http.get("guilds/6/members/11")) is None


async def test_the_bot_hears_of_a_deleted_channel_or_role(discord, http, hear):
    guild = await hear("GUILD_CREATE")
    assert [each["id"] for each in (*guild["channels"], *guild["roles"])] == [
        "50",
        "5",
        "1001",
        "7",
    ]
    thread = await (await http.post("channels/50/threads", json={"name": "a", "type": 11})).json()
    assert (await hear("THREAD_CREATE"))["parent_id"] == "50"
    discord.member(5, 11).roles.add(7)
    await discord.remove_channel(5, 50)
    await discord.remove_role(5, 7)
    assert (await hear("CHANNEL_DELETE"))["id"] == "50"
    assert await hear("GUILD_ROLE_DELETE") == {"guild_id": "5", "role_id": "7"}
    assert await code(http.post(f"channels/{thread['id']}/messages", json={})) == 10003
    assert not discord.member(5, 11).roles


async def test_an_interaction_says_who_sent_it_and_in_what_language(discord, hear):
    discord.locales[11], discord.servers[5].locale = "de", "fr"
    discord.member(5, 11).is_moderator = True
    await discord.slash(11, 5, 50, "admin bar", member=User(12), role=Role(7))
    await discord.slash(12, None, 60, "help")
    there, in_dm = await hear("INTERACTION_CREATE"), await hear("INTERACTION_CREATE")
    assert (there["locale"], there["guild_locale"], in_dm["locale"]) == ("de", "fr", "en-US")
    assert int(there["member"]["permissions"]) == EVERYONE | bits("manage_guild")
    resolved = there["data"]["resolved"]
    assert [*resolved["members"], *resolved["roles"]] == ["12", "7"]


async def test_a_choices_label_can_be_sent_as_its_value(discord, http, hear):
    picking = asyncio.create_task(discord.slash_by_label(11, 5, 50, "bet", amount="al"))
    typing = await hear("INTERACTION_CREATE")
    assert (typing["type"], typing["data"]["options"][0]["focused"]) == (4, True)
    await answer(http, typing["token"], 8, choices=[{"name": "All-in 100", "value": "100"}])
    assert (await picking).data["options"] == [{"name": "amount", "type": 3, "value": "All-in 100"}]


async def test_a_form_comes_back_in_its_own_shape(discord, http):
    opened = await discord.slash(11, 5, 50, "daily")
    row = {"type": 1, "components": [{"type": 4, "custom_id": "kept", "value": "1"}]}
    label = {"type": 18, "component": {"type": 4, "custom_id": "typed"}}
    await answer(http, opened.token, 9, custom_id="form", title="A form", components=[row, label])
    sent = await discord.submit(opened, typed="2")
    label["component"]["value"] = "2"
    assert (sent.kind, sent.data) == (5, {"custom_id": "form", "components": [row, label]})


async def test_only_an_allowed_mention_in_a_new_message_is_a_ping(discord):
    allowed = {"parse": [], "users": ["1", "3"]}
    message = discord.create(1, {"content": "<@1> <@2>", "allowed_mentions": allowed})
    discord.edit(message, {"content": "<@3>", "allowed_mentions": allowed})
    assert message.pinged == {1}


async def test_a_channel_that_the_bot_cannot_view_is_hidden(discord, http, hear):
    await discord.change_channel(5, 50, name="staff", deny={5: VIEW}, allow={7: VIEW})
    hidden = await hear("CHANNEL_UPDATE")
    assert (hidden["name"], hidden["flags"]) == ("___hidden___", 1 << 17)
    assert [each["id"] for each in hidden["permission_overwrites"]] == ["5"]
    assert await code(http.post("channels/50/messages", json={})) == 50001
    await discord.change_channel(5, 50, allow={7: VIEW, 1000: VIEW})
    shown = await hear("CHANNEL_UPDATE")
    kinds = {each["id"]: each["type"] for each in shown["permission_overwrites"]}
    assert (shown["name"], kinds) == ("staff", {"5": 0, "7": 0, "1000": 1})


async def test_a_private_thread_needs_a_mention_and_an_archived_one_a_post(discord, http, hear):
    discord.add_thread(5, 51, 50, kind=PRIVATE_THREAD)
    assert await code(http.post("channels/51/messages", json={})) == 50001
    await discord.mention_bot(5, 51)
    await discord.change_thread(5, 51, archived=True)
    path = f"channels/51/messages/{discord.create(51, {})['id']}"
    assert await code(http.patch(path, json={})) == 50083
    assert await code(http.post("channels/51/messages", json={})) is None
    assert await code(http.patch(path, json={})) is None


async def test_the_bot_manages_only_roles_below_its_own_while_it_is_there(discord, http, hear):
    made = await (await http.post("guilds/5/roles", json={"name": "Pings"})).json()
    assert (await hear("GUILD_ROLE_CREATE"))["role"] == made
    assert int(made["permissions"]) == EVERYONE
    await discord.change_role(5, 7, position=60)
    assert await code(http.put("guilds/5/members/11/roles/7")) == 50013
    await discord.kick_bot(5)
    assert await hear("GUILD_DELETE") == {"id": "5"}
    assert await code(http.get("guilds/5/roles")) == 10004
    assert await code(http.post("channels/50/messages", json={})) == 50001


async def test_a_scheduled_event_is_made_changed_and_removed(discord, http):
    made = await (await http.post("guilds/5/scheduled-events", json={"name": "a"})).json()
    path = f"guilds/5/scheduled-events/{made['id']}"
    await http.patch(path, json={"name": "b"})
    assert await (await http.get("guilds/5/scheduled-events")).json() == [made | {"name": "b"}]
    await http.delete(path)
    assert await code(http.delete(path)) == 10070


@pytest.mark.parametrize(("intents", "heard"), [(1, []), (1 << 9, ["50"]), (1 << 12, ["60"])])
async def test_a_post_comes_back_once_with_its_nonce_given_the_intent(
    discord, http, intents, heard
):
    discord.add_channel(5, 50)
    socket = await connect(discord, http, 2, intents=intents)
    await discord.until(lambda: discord.sockets)
    for channel in (50, 50, 60):
        body = {"content": "Hello", "nonce": f"n{channel}", "enforce_nonce": True}
        posted = await (await http.post(f"channels/{channel}/messages", json=body)).json()
        assert (posted["nonce"], [posted["id"]]) == (body["nonce"], [*discord.messages[channel]])
    await discord.announce(5, "LAST", {})
    posts = []
    while (frame := await socket.receive_json())["t"] != "LAST":
        if frame["t"] == "MESSAGE_CREATE":
            posts.append((frame["d"]["channel_id"], frame["d"]["nonce"]))
    assert posts == [(channel, f"n{channel}") for channel in heard]

import asyncio
import os
import pty
import signal
import socket
from contextlib import suppress
from pathlib import Path

import pytest

from bot.config import load
from tests.wire.process import NASHVILLE, nashville
from tests.wire.stand_in import TOKEN, StandIn

pytestmark = pytest.mark.slow

EXAMPLE = (Path(__file__).parents[2] / "config.example.toml").read_text("utf-8")
CONFIG = Path("config.toml")
PROMPT = b"Enter skips: "
INVITE = "oauth2/authorize?client_id=1000&scope=bot+applications.commands&permissions="


@pytest.fixture
async def discord():
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def addresses(discord):
    return {name: value for name, value in discord.environment.items() if "URL" in name}


async def at_a_terminal(environment, *answers):
    """Types an answer at each prompt. Returns the exit code, and all that the terminal showed."""
    ours, theirs = pty.openpty()
    process = await asyncio.create_subprocess_exec(
        # Opening it makes it the new session's terminal, so that Ctrl-C is a signal.
        *("sh", "-c", 'exec "$0" init <"$1" >"$1" 2>&1', NASHVILLE, os.ttyname(theirs)),
        stdin=theirs,
        stdout=theirs,
        pass_fds=[theirs],
        env=os.environ | environment,
        start_new_session=True,
        # A job that a shell put in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)

    def converse():
        shown, answered = b"", 0
        with suppress(OSError):  # How Linux says that the other end has closed.
            while more := os.read(ours, 4096):
                shown += more
                if shown.count(PROMPT) > answered:
                    os.write(ours, answers[answered].encode())
                    answered += 1
        return shown.decode()

    try:
        async with asyncio.timeout(60):
            shown = await asyncio.to_thread(converse)
            return await process.wait(), shown
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        os.close(ours)


def saved():
    return CONFIG.read_text("utf-8"), CONFIG.stat().st_mode & 0o777


def with_token(token):
    return EXAMPLE.replace('token = ""', f'token = "{token}"'), 0o600


def test_without_a_terminal_it_writes_the_example_and_says_what_is_next():
    result = nashville("init")
    assert (result.returncode, saved()) == (0, with_token(""))
    for said in (result.stdout, nashville("serve").stderr):
        assert "between the quotes of" in said and "nashville init" not in said


def installs(discord):
    """What Add App asks for, by where it installs: 0 is a server, and 1 an account."""
    settings = discord.application["integration_types_config"]
    return {where: each["oauth2_install_params"] for where, each in settings.items()}


async def test_a_token_in_the_environment_is_used_and_stays_there(discord):
    arguments = "init", "--config", "other.toml"
    result = await asyncio.to_thread(nashville, *arguments, **discord.environment)
    assert "bot" in installs(discord)["0"]["scopes"]
    assert (result.returncode, TOKEN in result.stdout + result.stderr) == (0, False)
    assert not load(Path("other.toml")).discord.token


@pytest.mark.parametrize(
    ("name", "advice"),
    [("config.toml", "never overwrites"), ("link", "never overwrites"), ("a/b", "not a folder")],
)
def test_it_never_overwrites_and_makes_no_folder(name, advice, tmp_path):
    CONFIG.write_text("mine")
    Path("link").symlink_to("absent")
    result = nashville("--config", name, "init")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr
    assert (CONFIG.read_text(), len(list(tmp_path.iterdir()))) == ("mine", 2)


async def test_a_pasted_token_is_checked_and_saved_but_never_shown(addresses):
    wrong = ("123456789012345678\n", "open sesame\n")
    code, shown = await at_a_terminal(addresses, *wrong, f" “Bot {TOKEN}”\u200b \r\n")
    assert (code, saved()) == (0, with_token(TOKEN))
    assert "Application ID" in shown and "Copy it again" in shown and INVITE in shown
    assert not any(each in shown for each in (TOKEN, "123456789", "sesame", "Traceback"))


async def test_another_token_in_the_environment_is_pointed_out(addresses):
    code, shown = await at_a_terminal(addresses | {"DISCORD_TOKEN": "stale"}, f"{TOKEN}\n")
    assert (code, saved(), "wins over the file" in shown) == (0, with_token(TOKEN), True)


@pytest.mark.parametrize("key", ["\n", "\x04"], ids=["Enter", "Ctrl-D"])
async def test_the_question_can_be_skipped(addresses, key):
    code, shown = await at_a_terminal(addresses, key)
    assert (code, saved(), "no token yet" in shown) == (0, with_token(""), True)


@pytest.mark.parametrize(("answers", "expected"), [(["wrong\n"] * 3, 2), (["\x03"], 130)])
async def test_giving_up_leaves_no_file_in_the_way(addresses, answers, expected, tmp_path):
    code, shown = await at_a_terminal(addresses, *answers)
    assert (code, "Traceback" in shown, os.listdir(tmp_path)) == (expected, False, [])  # noqa: PTH208


async def test_a_token_that_cannot_be_checked_is_kept(addresses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = {"NASHVILLE_API_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        code, shown = await at_a_terminal(addresses | down, f"{TOKEN}\n")
    assert (code, saved()) == (1, with_token(TOKEN))
    assert "not checked" in shown and TOKEN not in shown


async def test_add_app_is_set_to_ask_for_what_the_invite_link_does(discord, addresses):
    discord.application["bot_require_code_grant"] = True
    code, shown = await at_a_terminal(addresses, f"{TOKEN}\n")
    asked = {"scopes": ["bot", "applications.commands"]}
    asked["permissions"] = shown.partition(INVITE)[2].split()[0]
    assert (code, installs(discord)) == (0, {"0": asked})
    assert "Turn off Requires OAuth2 Code Grant" in shown


async def test_refused_install_settings_leave_the_token_and_the_link(discord, addresses):
    discord.refusing["edit_application"] = 400, 50035
    code, shown = await at_a_terminal(addresses, f"{TOKEN}\n")
    assert (code, saved()) == (0, with_token(TOKEN))
    assert "would not change the install settings" in shown and INVITE in shown

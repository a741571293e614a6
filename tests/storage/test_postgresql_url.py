import socket
from urllib.parse import parse_qsl, quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config import Config
from bot.services.core.runner import running
from bot.storage.postgresql_url import address_in
from engine.reading import BadInput
from tests.club import Club
from tests.wire.process import nashville


def keys_in(url):
    return dict(parse_qsl(address_in(url).arguments["dsn"].partition("?")[2]))


@pytest.mark.parametrize("password", ["Tr0@ub4dor", "a/b?c#d:e", "[x]@@ y+&=", "100%sure", "ñ"])
def test_a_password_is_used_whole(password):
    wanted = {"user": "me", "password": password, "host": "db", "port": "6", "dbname": "x"}
    assert keys_in(f"postgresql://me:{password}@db:6/x") == wanted
    assert keys_in(f"postgresql://me:{quote(password, safe='')}@db:6/x") == wanted
    assert keys_in(f"postgresql://me@db:6/x?password={quote(password, safe='@+')}") == wanted


@given(st.lists(st.sampled_from([*"@/?#:&=[]+ ", "Qq", "77"]), min_size=1).map("".join))
def test_any_password_is_used_whole_or_refused_unseen(password):
    url = f"postgresql://me:{password}@db/x?sslmode=require"
    try:
        assert (keys_in(url)["password"], address_in(url).shown) == (password, "db:5432/x")
    except BadInput as refusal:
        assert "%40" in str(refusal) and "Qq" not in str(refusal) and "77" not in str(refusal)


@pytest.mark.parametrize(
    "rest",
    ["me:hunter2", "me:pw@db/x@y", "me:a%ffhunter2@db/x", "db/x?password=a&hunter2=b", "db:99999"],
)
def test_a_url_in_doubt_is_refused_with_advice(rest):
    with pytest.raises(BadInput, match="PGPASSWORD") as refusal:
        address_in(f"postgresql://{rest}")
    assert "hunter2" not in str(refusal.value)


def test_hosts_that_are_not_names():
    assert keys_in("postgresql://[::1]:6/x")["host"] == "[::1]"
    assert keys_in("postgresql:///x?host=/run/db") == {"dbname": "x", "host": "/run/db"}


@pytest.mark.parametrize(
    "option",
    [
        "channel_binding=require",
        "gssencmode=require",
        "pgbouncer=true",
        "connect_timeout=soon",
        "sslrootcert=absent.pem",
    ],
)
def test_a_key_that_cannot_be_honoured_is_named(option):
    with pytest.raises(BadInput, match=f"`{option.partition('=')[0]}`"):
        address_in(f"postgresql://me:pw@db/x?sslmode=require&{option}")


async def test_a_hosts_options_are_honoured(postgresql_config):
    options = "channel_binding=prefer&connect_timeout=5&sslmode=prefer&application_name=night"
    url = f"{postgresql_config.database.url}?{options}&options=-c%20work_mem%3D5MB"
    async with running(Config(database={"url": url})) as runner:
        shown = [
            await Club(runner).sql(f"SHOW {each}") for each in ("application_name", "work_mem")
        ]
    assert shown == [[("night",)], [("5MB",)]]


@pytest.mark.parametrize("option", ["sslmode=require", "sslrootcert=system", "sslmode=yes"])
async def test_a_url_that_asks_for_tls_never_does_without(postgresql_config, option):
    with pytest.raises(BadInput, match=r"SSL|sslmode"):
        async with running(Config(database={"url": f"{postgresql_config.database.url}?{option}"})):
            pass


@pytest.mark.parametrize("url", ["me:Tr0@ub4dor@{}/absent", "me@{}/absent?password=Tr0@ub4dor"])
async def test_a_refusal_does_not_show_the_password(url):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"127.0.0.1:{unused.getsockname()[1]}"
    config = Config(database={"url": f"postgresql://{url.format(address)}"})
    with pytest.raises(BadInput, match=address) as refusal:
        async with running(config):
            pass
    assert not any(part in f"{refusal.value} {config!r}" for part in ("Tr0", "ub4dor"))


def test_the_rest_of_an_unquoted_password_is_not_shown():
    done = nashville("copy-to", "postgresql://me:Tr0", "ub4dor@127.0.0.1/x")
    assert (done.returncode, "ub4dor" in done.stderr, "quotes" in done.stderr) == (2, False, True)

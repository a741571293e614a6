"""However often the bot fails, its supervisor must not use up Discord's logins."""

import os
import re
import subprocess
import time
import tomllib
from configparser import ConfigParser
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DAY = 86_400
MOST_STARTS = 750
"""Of Discord's 1,000 logins a day. The rest are for reconnections, and for starts by hand."""


def test_systemd_stays_within_the_limit_and_never_gives_up():
    unit = ConfigParser(interpolation=None)
    unit.read(ROOT / "deploy/nashville.service")
    # This is the shortest wait on any systemd, whether or not it knows RestartSteps.
    assert DAY / unit.getint("Service", "RestartSec") <= MOST_STARTS
    assert unit["Service"]["Restart"] == "on-failure"
    assert unit.getint("Unit", "StartLimitIntervalSec") == 0


def compose_waits(seconds_since_last_start):
    """Runs the container's command, where `sleep` and `nashville` only print their argument."""
    (command,) = re.findall(r"- (.*nashville serve)", (ROOT / "deploy/compose.yaml").read_text())
    for name in ("sleep", "nashville"):
        Path(name).write_text("#!/bin/sh\necho $1")
        Path(name).chmod(0o700)
    stamp, now = Path("started"), time.time()
    if seconds_since_last_start is not None:
        stamp.touch()
        os.utime(stamp, (now, now - seconds_since_last_start))
    *waits, started = subprocess.check_output(
        ["sh", "-c", command.replace("/tmp/", "./")],
        env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"},
    ).split()
    assert (started, stamp.stat().st_mtime > now - 1) == (b"serve", True)
    return sum(map(int, waits))


@pytest.mark.parametrize("lived", [0, 1, 59, 61, 115, 121])
def test_compose_stays_within_the_limit(lived):
    assert DAY / (lived + compose_waits(lived)) <= MOST_STARTS


@pytest.mark.parametrize("lived", [None, 600])
def test_compose_starts_at_once_unless_it_has_just_failed(lived):
    assert compose_waits(lived) == 0


def test_the_image_is_given_all_that_the_wheel_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    copied = re.findall(r"^COPY (.+) \S+$", (ROOT / "deploy/Dockerfile").read_text(), re.MULTILINE)
    needed = {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    assert set(" ".join(copied).split()) == needed | {"pyproject.toml", "constraints.txt"}

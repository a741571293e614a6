"""Plays every game and event through a real `nashville serve` under faults, then checks the damage.

`python -m benchmarks.faults KILLS HANDS [SEED]`. It uses SQLite, or PostgreSQL under
`.ci/with-postgresql`. All traffic stays on loopback. A run that fails keeps its files for study.
"""

import argparse
import asyncio
import json
import os
import shutil
import sys
import tempfile
import textwrap
import time
from contextlib import nullcontext
from pathlib import Path

from tests.databases import POSTGRESQL, postgresql_database
from tests.wire.faults.run import run
from tests.wire.faults.unreliable import CHANCE

RESTART = os.environ.get("NASHVILLE_TEST_POSTGRESQL_RESTART")
EXAMPLES = 5


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int)
    parser.add_argument("hands", type=int, help="at least this many are played under faults")
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--processes", type=int, default=1, help="each holds one shard")
    parser.add_argument(
        "--restart-postgresql", action="store_true", help="nothing else may be using the server"
    )
    parser.add_argument(
        "--lost-replies", type=float, default=CHANCE, help="the share of requests that lose theirs"
    )
    parser.add_argument("--keep", action="store_true", help="keep its files, even if it passes")
    given = parser.parse_args()
    if (given.processes > 1 and not POSTGRESQL) or (given.restart_postgresql and not RESTART):
        parser.error("that needs PostgreSQL: run it under .ci/with-postgresql")
    return given


def show(outcome, seconds):
    for name in ("faults", "hands", "events"):
        counts = ", ".join(f"{each} {n:,}" for each, n in sorted(getattr(outcome, name).items()))
        print(
            textwrap.fill(
                f"{name}: {counts}", 100, initial_indent=" " * 5, subsequent_indent=" " * 7
            )
        )
    print(f"     {outcome.confirmed_moves:,} confirmed moves, in {seconds:,.0f} s")
    for name, after in list(outcome.ended_after.items())[-2:]:
        print(f"     the first {name} ended after {after:.0f} s")
    # No target, since a busy machine could miss one by chance.
    print(f"     slowest stop on SIGTERM: {outcome.slowest_stop:.1f} s")
    failed = {check: problems for check, problems in outcome.problems.items() if problems}
    print(f"ok   {len(outcome.problems) - len(failed)} of {len(outcome.problems)} checks")
    for check, problems in failed.items():
        print(f"MISS {check}: {len(problems)}")
        for problem in problems[:EXAMPLES]:
            print(f"       {problem}")
    return failed


def main():
    given, start = read_arguments(), time.time()
    restart = RESTART if given.restart_postgresql else None
    size = given.kills, given.hands, given.seed, given.processes, given.lost_replies
    folder = Path(tempfile.mkdtemp(prefix="nashville-faults-"))
    print(f"     running in {folder}", flush=True)
    sqlite = nullcontext(f"sqlite:///{folder}/nashville.db")
    with postgresql_database() if POSTGRESQL else sqlite as url:
        outcome = asyncio.run(run(url, folder, *size, restart))
    if (failed := show(outcome, time.time() - start)) or given.keep:
        (folder / "checks.json").write_text(json.dumps(outcome.problems, indent=1))
        for name in ("checks.json", "messages.json", "log", "nashville.db"):
            if (folder / name).exists():
                print(f"     kept: {folder / name}")
    else:
        shutil.rmtree(folder)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()

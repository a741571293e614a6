"""Plays every game and event through a real `nashville serve` under faults, then checks the damage.

`python -m benchmarks.faults KILLS HANDS [SEED]`. It uses SQLite, or PostgreSQL under
`.ci/with-postgresql`. All traffic stays on loopback.
"""

import argparse
import asyncio
import os
import shutil
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from benchmarks.support.report import Report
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
    parser.add_argument("--keep", type=Path, help="a folder for the log and any SQLite file")
    given = parser.parse_args()
    if (given.processes > 1 and not POSTGRESQL) or (given.restart_postgresql and not RESTART):
        parser.error("that needs PostgreSQL: run it under .ci/with-postgresql")
    return given


def show(outcome, seconds):
    report = Report()
    for name in ("faults", "hands", "events"):
        counts = getattr(outcome, name)
        print(f"     {name}: {', '.join(f'{each} {n:,}' for each, n in sorted(counts.items()))}")
    print(f"     {outcome.confirmed_moves:,} confirmed moves, in {seconds:,.0f} s")
    # No target, since a busy machine could miss one by chance.
    print(f"     slowest stop on SIGTERM: {outcome.slowest_stop:.1f} s")
    for check, problems in outcome.problems.items():
        report.at_most(check, len(problems), 0)
        for problem in problems[:EXAMPLES]:
            print(f"       {problem}")
    report.finish()


def main():
    given, start = read_arguments(), time.time()
    restart = RESTART if given.restart_postgresql else None
    with tempfile.TemporaryDirectory() as scratch:
        sqlite = nullcontext(f"sqlite:///{scratch}/nashville.db")
        with postgresql_database() if POSTGRESQL else sqlite as url:
            size = given.kills, given.hands, given.seed, given.processes, given.lost_replies
            try:
                outcome = asyncio.run(run(url, Path(scratch), *size, restart))
            finally:
                if given.keep:
                    shutil.copytree(scratch, given.keep, dirs_exist_ok=True)
    show(outcome, time.time() - start)


if __name__ == "__main__":
    main()

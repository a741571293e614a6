"""CI runs few of the benchmarks, so a change could break the rest unseen."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
NEEDS_AN_EXTRA = "open_spiel_blinds"


def test_every_benchmark_imports():
    paths = (each.relative_to(ROOT).with_suffix("") for each in ROOT.glob("benchmarks/**/*.py"))
    names = [".".join(each.parts) for each in paths if each.name != NEEDS_AN_EXTRA]
    command = [sys.executable, "-c", f"import {', '.join(names)}"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr

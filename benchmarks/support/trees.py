"""A named commit beside the working tree, so that a gain is a ratio in one run."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def checked_out(commit):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        sources = folder, ROOT / "bot", ROOT / "engine"
        subprocess.run([sys.executable, "-m", "compileall", "-q", *sources])
        yield Path(folder)


@contextmanager
def running_from(tree):
    """Each `nashville` started inside is that tree's. Yields a new database's URL, and a log."""
    os.environ["PYTHONPATH"] = str(tree)
    with tempfile.TemporaryDirectory() as folder:
        yield f"sqlite:///{folder}/nashville.db", Path(folder, "log")

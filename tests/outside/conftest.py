"""Installs packages as pip would leave them: a module, and a folder that names its entry point."""

import sys
import tomllib

import pytest

from bot.plugins import GROUP, load_games
from engine.games import GAMES, PRESETS
from engine.outside import stored_game
from tests.chat.conftest import server  # noqa: F401
from tests.manual import example


class Site:
    def __init__(self, folder):
        self.folder, self._listed = folder, (dict(GAMES), dict(PRESETS))

    def install(self, package, source, **entries):
        (self.folder / f"{package}.py").write_text(source, "utf-8")
        about = self.folder / f"{package}-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        lines = [f"[{GROUP}]", *(f"{name} = {target}" for name, target in entries.items())]
        (about / "entry_points.txt").write_text("\n".join(lines))

    def install_the_example(self, more=""):
        project = tomllib.loads(example("contributing", "[project]"))["project"]
        source = example("contributing", "class Fingers") + more
        self.install("fingers", source, **project["entry-points"][GROUP])

    def start(self):
        """As a new process would find them."""
        self.forget()
        load_games()

    def uninstall_all(self):
        for entries in self.folder.glob("*/entry_points.txt"):
            entries.unlink()
        self.forget()

    def forget(self):
        for now, before in zip((GAMES, PRESETS), self._listed, strict=True):
            now.clear()
            now.update(before)
        stored_game.cache_clear()
        for module in self.folder.glob("*.py"):
            sys.modules.pop(module.stem, None)


@pytest.fixture
def site(tmp_path, monkeypatch):
    (folder := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    yield (site := Site(folder))
    site.forget()

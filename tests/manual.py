"""Takes examples and recipes out of the manual, so that tests can run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {
    path.stem: path
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}
_BLOCK = re.compile(r"```\w*\n(.*?)```", re.DOTALL)
_NUMBERED_LIST = re.compile(r"^1\. .+\n(?:(?:\d+\.| ) .+\n)*", re.MULTILINE)
_COMMAND_OR_BUTTON = re.compile(r"`(/[a-z][^`]*)`|\*\*(.+?)\*\*")


def source(page):
    return PAGES[page].read_text("utf-8")


def prose(page):
    """The page on one line."""
    return " ".join(source(page).split())


def blocks(page):
    return _BLOCK.findall(source(page))


def example(page, words):
    """The one block of code on that page which has those words."""
    (block,) = [each for each in blocks(page) if words in each]
    return block


def actions(text):
    """The slash commands and the labels of buttons that a text names, in order."""
    found = _COMMAND_OR_BUTTON.findall(" ".join(_BLOCK.sub("", text).split()))
    return [command or label for command, label in found]


def recipes(page):
    """The heading and the actions of each numbered list that has a command or a button."""
    return [
        (section.partition("\n")[0], actions(steps))
        for section in re.split(r"^#+ ", source(page), flags=re.MULTILINE)
        for steps in _NUMBERED_LIST.findall(section)
        if actions(steps)
    ]


def actions_outside_recipes(page):
    return actions(_NUMBERED_LIST.sub("", source(page)))


USERS_PAGES = [page for page in PAGES if page not in ("architecture", "performance")]

"""Takes examples out of the manual, so that tests can run them."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def example(page, words):
    """The one block of code on that page which has those words."""
    blocks = re.findall(r"```\w+\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)
    (block,) = [each for each in blocks if words in each]
    return block

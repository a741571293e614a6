from pathlib import Path

import pytest

from bot.cli.verifying import verify
from engine.reading import BadInput

RECEIPT = (Path(__file__).parents[1] / "release/6da17fa/receipt-1.json").read_text("utf-8")


def saved(text, encoding):
    Path("receipt.json").write_text(text, encoding, newline="\r\n")
    return Path("receipt.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_receipt_as_windows_saves_it(encoding):
    assert verify(saved(RECEIPT, encoding))
    with pytest.raises(BadInput, match="cut short"):
        verify(saved(RECEIPT[:300], encoding))


def test_an_encoding_that_json_cannot_have_is_named():
    with pytest.raises(BadInput, match="another encoding"):
        verify(saved(RECEIPT.replace("{", '{"note": "café",', 1), "cp1252"))

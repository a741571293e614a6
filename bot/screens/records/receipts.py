"""A closed table's receipt, as a file."""

import json

from bot.screens.core.screen import Document, Screen
from engine.receipt import Receipt, fingerprint


def receipt_text(receipt: Receipt) -> str:
    return json.dumps(receipt, indent=1)


def receipt_screen(receipt: Receipt) -> Screen:
    name = f"nashville-table-{receipt['table']}.json"
    return Screen(
        title=f"Receipt for table {receipt['table']}",
        lines=[
            "It has the commitment that its players were shown, the secret behind it, and every "
            "deal and move, folded hands included.",
            f"Check it on any computer with `nashville verify {name}`.",
            "It proves that no deal was changed once play had begun. It cannot prove that the "
            "operator did not look at them.",
        ],
        footer=f"Fingerprint {fingerprint(receipt)}",
        document=Document(name, receipt_text(receipt).encode()),
    )

"""A closed table's receipt, as a file."""

import json

from bot.screens.core.language import say
from bot.screens.core.screen import Document, Screen
from engine.receipt import Receipt, fingerprint


def receipt_text(receipt: Receipt) -> str:
    return json.dumps(receipt, indent=1)


def receipt_screen(receipt: Receipt) -> Screen:
    name = f"nashville-table-{receipt['table']}.json"
    return Screen(
        title=say("Receipt for table {table}", table=receipt["table"]),
        lines=[
            say(
                "It has the commitment that its players were shown, the secret behind it, and "
                "every deal and move, folded hands included."
            ),
            say("Commitment: `{commitment}`", commitment=receipt["commitment"]),
            say("Check it on any computer with `nashville verify {name}`.", name=name),
            say(
                "It proves that no deal was changed once play had begun. It cannot prove that the "
                "operator did not look at them."
            ),
        ],
        footer=say("Fingerprint {fingerprint}", fingerprint=fingerprint(receipt)),
        document=Document(name, receipt_text(receipt).encode()),
    )

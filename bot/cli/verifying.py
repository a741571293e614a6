"""`nashville verify`: needs no database, and loads none of its code."""

from pathlib import Path

from engine import receipt
from engine.reading import BadInput


def verify(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            found = receipt.parse(file.read(receipt.LARGEST_FILE + 1))
        receipt.check(found)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except receipt.Mismatch as mismatch:
        print(f"This receipt does not check out. {mismatch}")
        return False
    print(
        f"This receipt checks out: every deal and payoff is right ({len(found['hands'])} in all)."
    )
    print(f"Commitment (compare with the lobby's): {found['commitment']}")
    print(f"Fingerprint (compare with the one under Fair deal): {receipt.fingerprint(found)}")
    return True

"""Turns the notes of a brain that an older flyorch prepared into today's, as they are read.

The first brains had no notes, and later ones no compartments. Reflexes cannot be added here, as they need
calibrating: such a brain lacks them until `prepare` is run again.
"""

from typing import Any

from flyneural.anatomy import decode_anatomy
from flyneural.compartments import Compartments, main_compartments


def upgrade_notes(fields: dict[str, Any], anatomy: bytes) -> dict[str, Any]:
    if "compartments" not in fields and (each := main_compartments(decode_anatomy(anatomy))):
        fields = {**fields, "compartments": Compartments(each=each).encode()}
    return {"names": {}, "reflexes": None, "compartments": None, **fields}

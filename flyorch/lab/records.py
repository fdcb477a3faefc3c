"""What every record of the lab's journal has, and the two records that belong to no part."""

from typing import Literal

from flyorch.journal.chain import Frozen, Record
from flyorch.lab.views import Actor, JsonObject, LabBrain

LAB_FORMAT = 1


class StoredOperation(Frozen):
    id: str
    input_sha256: str
    revision: int
    """The one that it made."""
    result: JsonObject


class LabRecord(Record):
    """`Call.commit` fills in these fields."""

    actor: Actor = "person"
    action: str = ""
    summary: str = ""
    """One line in the lab's own words, so it holds nobody's text. Empty keeps it out of the activity."""
    operation: StoredOperation | None = None


class LabOpened(LabRecord):
    type: Literal["lab_opened"] = "lab_opened"
    lab_format: int = LAB_FORMAT
    id: str
    brain: LabBrain


class AgentLooked(LabRecord):
    type: Literal["agent_looked"] = "agent_looked"
    through: int
    """The last record that the agent has been told of."""

"""What the lab's page is sent. The browser's types are generated from every subclass of `View`."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

Actor = Literal["person", "agent"]
JsonObject = dict[str, Any]
Provenance = Literal[
    "measured", "derived", "connectome_inferred", "simulation_predicted", "agent_hypothesized"
]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @classmethod
    def of(cls, source: object, /, **given: object) -> Self:
        """Make the view from the fields that are given, and the source's attributes for the rest."""
        names = (name for name in cls.model_fields if name not in given and hasattr(source, name))
        return cls(**{name: getattr(source, name) for name in names}, **given)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class LabBrain(View):
    name: str
    label: str
    synthetic: bool
    sha256: str
    neurons: int


class Activity(View):
    index: int
    time: str
    actor: Actor
    part: str
    action: str
    summary: str


class SavedFile(View):
    """The file is served under /api/lab/files/."""

    file: str
    kind: Literal["evidence", "report", "hand-in", "assignment"]
    actor: Actor
    time: str
    about: str = ""
    outdated: bool = False
    """Whether what it is about has changed since."""


class LabView(View):
    id: str
    brain: LabBrain
    folder: str
    activity: list[Activity]
    """This is the latest activity, oldest first."""


class LabAbsent(View):
    message: str


class ToolHints(View):
    read_only: bool
    untrusted: bool
    consequential: bool


class ToolView(View):
    name: str
    title: str
    description: str
    part: str
    input_schema: JsonObject
    hints: ToolHints


class ToolsView(View):
    tools: list[ToolView]


class Work(View):
    call: str
    tool: str
    actor: Actor
    done: int = 0
    total: int


class WorkView(View):
    work: Work | None


class ToolFailure(View):
    code: str
    message: str
    field: str | None = None
    allowed: str | None = None
    hint: str

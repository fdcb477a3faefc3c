"""An assignment as a teacher saves it: the task, its experiment, its limits and its questions."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationError

from flyorch.lab.results import ToolError, refusal
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Line, Text
from flyorch.lab.views import View
from flyorch.lab.workbench.apparatus import ExperimentName

KIND = "flyorch-lab-assignment"
FORMAT = 1
MOST_TRIALS = 500
MOST_QUESTIONS = 10
AGENT_RULES = {
    "after_hypothesis": "An agent may run series once the student has written a hypothesis.",
    "none": "No agent may work on the bench.",
}


class Task(View):
    model_config = ConfigDict(allow_inf_nan=False)

    title: Line = Field(max_length=80)
    teacher: Line = Field(max_length=80)
    task: Text = Field(max_length=2000)
    experiment: ExperimentName
    settings: dict[str, float] = Field(default_factory=dict, description="Where the sliders start.")
    most_trials: int = Field(ge=1, le=MOST_TRIALS)
    agent: Literal["after_hypothesis", "none"]
    questions: list[Annotated[Text, Field(max_length=400)]] = Field(max_length=MOST_QUESTIONS)


class Assignment(Task):
    kind: Literal["flyorch-lab-assignment"]
    format: Literal[1]

    @property
    def fingerprint(self) -> str:
        """Return a hash of the content, which is the same however the file was indented or encoded."""
        return canonical_sha256(self)[:12]


def read_assignment(fields: object) -> Assignment:
    def refuse(message: str, cure: str = "Ask the teacher for the file that their lab saved.") -> ToolError:
        return refusal("bad_file", message, cure, field="file")

    if not isinstance(fields, dict) or fields.get("kind") != KIND:
        raise refuse("That file is not an assignment.")
    if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise refuse("A later release saved that assignment.", "Upgrade flyorch.")
    try:
        return Assignment.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise refuse(f"The assignment's {first['loc'][0]} is wrong: {first['msg']}.") from None

"""The shared notebook, and the person's say over it in assignment mode."""

from pydantic import Field

from flyorch.lab.inputs import BenchChange, Input, Paged, Text
from flyorch.lab.results import ToolError, page_of, untrusted
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench import checks
from flyorch.lab.workbench.bench import Workbench
from flyorch.lab.workbench.records import EntryKind, ModeSet, Reviewed, Verdict, Written
from flyorch.lab.workbench.result_tools import ChartNumber, chart_numbered

LONGEST_ENTRY = 800
MOST_ENTRIES = 500
KEPT_FOR_THE_PERSON = 100


class EntryInput(BenchChange):
    kind: EntryKind = Field(description="In assignment mode an agent's conclusion is a proposal.")
    text: Text = Field(max_length=LONGEST_ENTRY, description="Plain text.")
    chart: ChartNumber = Field(None, description="The chart of the open experiment that it is about.")


def notebook_add_entry(call: Call[Workbench], given: EntryInput) -> JsonObject:
    bench, number = call.part, len(call.part.notebook) + 1
    if given.chart:
        chart_numbered(bench, given.chart)
    most = MOST_ENTRIES - KEPT_FOR_THE_PERSON if call.actor == "agent" else MOST_ENTRIES
    if number > most:
        raise ToolError(
            "notebook_full",
            f"The {call.actor} can add no entry to a notebook of {most}.",
            hint="Export the report, and serve a new --lab-dir to go on.",
        )
    is_proposal = bench.assignment_mode and call.actor == "agent" and given.kind == "conclusion"
    call.commit(
        Written(
            experiment=bench.open,
            is_proposal=is_proposal,
            kind=given.kind,
            text=given.text,
            chart=given.chart,
        ),
        f"{'proposed' if is_proposal else 'wrote'} entry {number} ({given.kind})",
    )
    result: JsonObject = {"entry": number, "by": call.actor, "status": bench.notebook[number].status}
    if is_proposal:
        result["note"] = "The person will accept, edit or reject it. notebook_read shows which."
    return result


def notebook_read(call: Call[Workbench], given: Paged) -> JsonObject:
    bench = call.part
    entries = [
        {"entry": entry.number, "by": entry.actor}
        | entry.model_dump(include={"kind", "status", "experiment", "chart"}, exclude_none=True)
        | {"text": untrusted(entry.text, 1000)}
        for entry in bench.notebook.values()
    ]
    return page_of(
        entries,
        given.start,
        "entries",
        open_experiment=bench.open,
        assignment_mode=bench.assignment_mode,
        has_persons_hypothesis=bench.has_hypothesis,
    )


class ModeInput(Input):
    on: bool


def set_assignment_mode(call: Call[Workbench], given: ModeInput) -> JsonObject:
    if given.on != call.part.assignment_mode:
        call.commit(
            ModeSet(assignment_mode=given.on), f"turned assignment mode {'on' if given.on else 'off'}"
        )
    return {"assignment_mode": given.on}


class ReviewInput(Input):
    entry: int = Field(ge=1, le=MOST_ENTRIES)
    verdict: Verdict
    text: Text | None = Field(None, max_length=LONGEST_ENTRY, description="The person's wording, if edited.")


def review_conclusion(call: Call[Workbench], given: ReviewInput) -> JsonObject:
    waiting = {number: entry for number, entry in call.part.notebook.items() if entry.status == "proposed"}
    checks.numbered(waiting, given.entry, "entry")
    if (given.verdict == "edited") != (given.text is not None):
        raise checks.invalid("text", "A text goes with the verdict edited.", "text, with that verdict only")
    call.commit(
        Reviewed(**given.model_dump()), f"{given.verdict} the conclusion proposed in entry {given.entry}"
    )
    return {"entry": given.entry, "status": given.verdict}

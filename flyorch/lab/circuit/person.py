"""What only the person can do. None of these is a tool."""

from pydantic import Field

from flyorch.lab.circuit import records
from flyorch.lab.circuit.part import Inquiry
from flyorch.lab.circuit.views import MOST_SEEDS
from flyorch.lab.inputs import Mutation, Text
from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call, Tool
from flyorch.lab.views import JsonObject
from flyorch.text import plain


class Ask(Mutation):
    question: Text = Field(max_length=500)


class Budget(Mutation):
    runs: int = Field(ge=0, le=4 * MOST_SEEDS)


class Approve(Mutation):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reject(Mutation):
    note: str = Field("", max_length=500)


def ask_question(call: Call[Inquiry], given: Ask) -> JsonObject:
    call.commit(records.QuestionAsked(question=given.question), "asked a question")
    return {}


def set_follow_up_budget(call: Call[Inquiry], given: Budget) -> JsonObject:
    call.commit(records.BudgetSet(runs=given.runs), f"set the follow-up budget to {given.runs} runs")
    return {}


def approve_trial(call: Call[Inquiry], given: Approve) -> JsonObject:
    trial = call.part.trial
    if trial is None:
        raise call.part.too_early("There is no trial to approve.")
    if call.part.outdated:
        raise call.part.too_early(f"{trial.id} names another version of the engine.")
    if given.protocol_sha256 != trial.protocol_sha256:
        hint = "Nothing was approved. Read the current protocol, and approve that."
        raise ToolError(
            "wrong_protocol", f"That is not {trial.id}'s hash.", field="protocol_sha256", hint=hint
        )
    if trial.approval is None:
        call.commit(records.TrialApproved(protocol_sha256=trial.protocol_sha256), f"approved {trial.id}")
    return {"trial": trial.id, "protocol_sha256": trial.protocol_sha256}


def reject_trial(call: Call[Inquiry], given: Reject) -> JsonObject:
    trial = call.part.trial
    if trial is None or trial.complete:
        raise call.part.too_early("No trial is waiting to be run.")
    call.commit(records.TrialRejected(note=plain(given.note).strip()), f"rejected {trial.id}")
    return {"trial": trial.id}


ACTIONS: list[Tool[Inquiry]] = [
    Tool(run.__name__, title, description, given, run, person_only=True)
    for run, title, description, given in (
        (ask_question, "Ask", "Sets the question that the agent sees.", Ask),
        (set_follow_up_budget, "Set the budget", "Sets the most runs that a follow-up may take.", Budget),
        (approve_trial, "Approve", "Freezes the protocol and its seeds under their hash.", Approve),
        (
            reject_trial,
            "Reject",
            "Refuses a trial that has not finished, or takes back its approval.",
            Reject,
        ),
    )
]

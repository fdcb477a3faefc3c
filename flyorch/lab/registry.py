"""The lab's parts and their tools. Every call comes through here, so every rule holds for all callers."""

import logging
import secrets
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from flyneural import Brain, BrainError
from flyneural.runaway import mute_runaway_warnings
from flyorch.errors import FlyorchError
from flyorch.lab.circuit import design_tools, inspection, trial_tools
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.lab import Lab, Part
from flyorch.lab.results import ToolError, refusal
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, Input, Operation, Stop, Tool, input_schema, validate
from flyorch.lab.upgrade.formats import JournalUpgrade
from flyorch.lab.views import Actor, JsonObject, ToolHints, ToolsView, ToolView
from flyorch.lab.workbench import bench_tools, notebook_tools, report, series_tools
from flyorch.lab.workbench.bench import Workbench


def _tools_in(*modules: ModuleType) -> list[Tool[Any]]:
    return [found for module in modules for found in vars(module).values() if isinstance(found, Tool)]


PARTS: dict[type[Part], Sequence[Tool[Any]]] = {
    Inquiry: _tools_in(inspection, design_tools, trial_tools),
    Workbench: _tools_in(bench_tools, series_tools, notebook_tools, report),
}
REGISTRY = {tool.name: (kind.name, tool) for kind, tools in PARTS.items() for tool in tools}
SHARED = [(part, tool) for part, tool in REGISTRY.values() if not tool.person_only]


def open_lab(folder: Path, brain: Brain) -> Lab:
    mute_runaway_warnings()
    return Lab(folder, brain, PARTS, JournalUpgrade())


def _view(part: str, tool: Tool[Any], schema: JsonObject) -> ToolView:
    return ToolView.of(tool, part=part, input_schema=schema, hints=ToolHints.of(tool))


def every_tool() -> ToolsView:
    """List every tool, whether or not it applies now."""
    return ToolsView(tools=[_view(part, tool, input_schema(tool.input)) for part, tool in SHARED])


def list_tools(lab: Lab) -> ToolsView:
    with lab.lock:
        tools = [(name, tool) for name, tool in SHARED if not tool.why_not(lab.parts[name])]
        return ToolsView(tools=[_view(name, tool, tool.schema_for(lab.parts[name])) for name, tool in tools])


def call_tool(
    lab: Lab, name: str, body: bytes, actor: Actor, call_id: str = "", stop: Stop | None = None
) -> JsonObject:
    """`body` is the input as JSON. Whatever is wrong with it comes back as a value."""
    try:
        with lab.lock:
            part, tool = _find(lab, name, actor)
            call = Call(lab, part, name, actor, call_id or secrets.token_hex(8), stop=stop or Stop())
            return _run(call, tool, validate(tool.input, body, tool.schema_for(part)))
    except ToolError as error:
        return error.value()
    except OSError as error:
        hint = "Check the disk's free space and the lab folder's permissions, then call again."
        return ToolError("storage", f"{error.strerror or error}.", hint=hint).value()
    except (FlyorchError, BrainError) as error:
        return ToolError("failed", str(error), hint="Tell the person.").value()
    except Exception:
        logging.getLogger(__name__).exception("A tool failed.")
        return ToolError("failed", "The lab failed. Its terminal says why.", hint="Tell the person.").value()


def _find(lab: Lab, name: str, actor: Actor) -> tuple[Part, Tool[Any]]:
    if name not in REGISTRY:
        names = ", ".join(tool.name for tool in list_tools(lab).tools)
        raise ToolError("unknown_tool", "There is no such tool.", allowed=names, hint="Use one of these.")
    part_name, tool = REGISTRY[name]
    if tool.person_only and actor != "person":
        message = f"{name} is not a tool: only the person can do it."
        raise ToolError("person_only", message, hint="Ask them to, on the lab's page.")
    part = lab.parts[part_name]
    if reason := tool.why_not(part):
        raise ToolError("unavailable", f"{name} does not apply now.", hint=reason)
    return part, tool


def _run(call: Call[Any], tool: Tool[Any], given: Input) -> JsonObject:
    lab, part = call.lab, call.part
    if getattr(given, "lab_id", None) not in (None, lab.id):
        cure = "Call inspect_lab_state, and check that this is the lab you mean."
        raise refusal("wrong_lab", "That is not this lab's id.", cure, field="lab_id")
    result = _stored_result(call, given) if isinstance(given, Operation) else None
    if result is None:
        if not (tool.read_only or tool.during_work):
            lab.require_idle()
        # Only the tool's own half counts, so that a slider does not hold up a trial.
        expected = getattr(given, "expected_revision", None)
        if expected is not None and not part.changed_at <= expected <= lab.revision:
            message = f"The revision is {lab.revision}, not {expected}."
            cure = "Call inspect_lab_state to see what happened, then decide again."
            raise refusal("stale_revision", message, cure, field="expected_revision")
        if not tool.read_only:
            part.admit(call.actor, given)
        result = tool.run(call, given)
    return {"ok": True, "revision": lab.revision, **result}


def _stored_result(call: Call[Any], given: Operation) -> JsonObject | None:
    fields = given.model_dump(mode="json", exclude={"expected_revision"}, exclude_none=True)
    digest = canonical_sha256([call.tool, fields])
    call.operation = given.operation_id, digest
    lab = call.lab
    lab.lock.wait_for(lambda: lab.worker is None or lab.worker.operation != call.operation)
    if given.operation_id not in lab.operations:
        return None
    revision, stored = lab.operations[given.operation_id]
    # A caller who knows of later changes means another trial, and is not trying the first one again.
    seen = call.part.changed_at if given.expected_revision is None else given.expected_revision
    if stored.input_sha256 != digest or seen > revision:
        message = f"{given.operation_id} was already used, with other input or at another revision."
        cure = "Give a new operation_id, or the same input to get the stored result."
        raise refusal("operation_reused", message, cure, field="operation_id")
    return stored.result | {"revision": revision, "replayed": True}

"""The tool reference and the bundle's schema. As a program, it writes them into the docs folder given."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flyorch.evidence.schemas import DIALECT
from flyorch.lab.circuit.bundle import Bundle
from flyorch.lab.circuit.catalogue import COMMAND, FINDINGS, GATE, SUBJECTS
from flyorch.lab.circuit.metrics import METRICS
from flyorch.lab.registry import PARTS
from flyorch.lab.tool import Tool, allowed_by

OPENING = """# The lab's tools

Generated from the registry by `python -m flyorch.lab.reference docs`. [The lab](lab.md) has the rules that
all tools share, and [the workbench](workbench.md) its experiments. An agent reads these same descriptions.
"""
TITLES = {"circuit": "Circuit workflow", "workbench": "Notebook workbench"}
ROLES = {COMMAND: "the readout's cells", GATE: "the gate's cells"}


def _table(*rows: tuple[object, ...]) -> str:
    lines = ["| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def _tool(tool: Tool[Any]) -> Iterator[str]:
    marks = {
        "Changes nothing.": tool.read_only,
        "Consequential.": tool.consequential,
        "Can return untrusted text.": tool.untrusted,
        "Registered only while it applies.": tool.unavailable,
    }
    yield f"### `{tool.name}`\n"
    yield tool.description + "\n"
    if notes := " ".join(note for note, holds in marks.items() if holds):
        yield f"*{notes}*\n"
    rows = [
        (
            f"`{name}`",
            "required" if name in tool.schema.get("required", ()) else _default(field),
            f"`{field['pattern']}`" if "pattern" in field else allowed_by(field),
            field.get("description", ""),
        )
        for name, field in tool.schema["properties"].items()
    ]
    yield _table(("Input", "Default", "Allowed", "Meaning"), *rows) if rows else "It takes no input.\n"


def _default(field: dict[str, Any]) -> str:
    return f"`{json.dumps(field['default'])}`" if "default" in field else "optional"


def _science() -> Iterator[str]:
    yield "## Findings\n"
    yield (
        "A hypothesis may cite one that has a perturbation, if it matches its target and a prediction. "
        "The label belongs to what a finding says. The predictions are the lab's own reading of it.\n"
    )
    yield _table(
        ("Circuit", "Finding", "Says", "Source", "Label", "Perturbation", "Predicts"),
        *(
            (
                f"`{circuit}`",
                f"`{one.id}`",
                one.text,
                f"[{one.source}](https://doi.org/{one.doi})" if one.doi else one.source,
                f"`{one.provenance}`",
                " ".join([one.perturbation or "none", *(ROLES.get(name, name) for name in one.targets)]),
                ", ".join(f"`{metric}` {way}" for metric, way in one.predicts.items()),
            )
            for circuit, findings in FINDINGS.items()
            for one in findings
        ),
    )
    yield "## Metrics\n"
    yield "The window runs from the onset to the end of the run. For the readout it is the whole run.\n"
    yield _table(
        ("Metric", "Unit", "Of one run", "Circuits"),
        *(
            (
                f"`{name}`",
                metric.unit,
                metric.formula,
                ", ".join(circuit.title for circuit in SUBJECTS.values() if name in circuit.metrics),
            )
            for name, metric in METRICS.items()
        ),
    )
    yield "## Usual designs\n"
    designs = {circuit.id: circuit.design.model_dump() for circuit in SUBJECTS.values()}
    yield _table(
        ("Circuit", *(f"`{name}`" for name in next(iter(designs.values())))),
        *((f"`{circuit}`", *design.values()) for circuit, design in designs.items()),
    )


def reference_files() -> dict[str, bytes]:
    blocks = [OPENING]
    for part, tools in PARTS.items():
        blocks.append(f"## {TITLES[part.name]}\n")
        blocks += [block for tool in tools if not tool.person_only for block in _tool(tool)]
    actions = [tool for tools in PARTS.values() for tool in tools if tool.person_only]
    blocks.append("## The person's actions\n\nThese are controls of the page, not tools.\n")
    blocks.append(_table(("Action", "Does"), *((f"`{tool.name}`", tool.description) for tool in actions)))
    schema = DIALECT | Bundle.model_json_schema(mode="serialization")
    return {
        "lab-tools.md": "\n".join([*blocks, *_science()]).encode(),
        "schemas/lab-evidence.schema.json": json.dumps(schema, indent=1).encode() + b"\n",
    }


if __name__ == "__main__":
    for name, content in reference_files().items():
        Path(sys.argv[1], name).write_bytes(content)

"""The tool reference and the bundle's schema. As a program, it writes them into the docs folder given."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flyorch.evidence.schemas import DIALECT
from flyorch.lab.evidence import Evidence
from flyorch.lab.registry import PARTS
from flyorch.lab.tool import Tool, allowed_by, input_schema

OPENING = """# The lab's tools

Generated from the registry by `python -m flyorch.lab.reference docs`. [The lab](lab.md) has the rules that
all tools share, and [the workbench](workbench.md) its experiments. An agent reads these same descriptions.
"""
SHARED = ("lab_id", "expected_revision")
TITLES = {"circuit": "Circuit workflow", "workbench": "Notebook workbench"}


def _table(*rows: tuple[object, ...]) -> str:
    lines = ["| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def _tool(tool: Tool[Any]) -> Iterator[str]:
    marks = {"Changes nothing.": tool.read_only, "Registered only while it applies.": tool.unavailable}
    yield f"### `{tool.name}`\n"
    yield " ".join([tool.description, *(f"*{note}*" for note, holds in marks.items() if holds)]) + "\n"
    schema, rows = input_schema(tool.input), []
    for name, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else "optional"
        default = "required" if name in schema.get("required", ()) else default
        if name not in SHARED:
            rows.append((f"`{name}`", default, allowed_by(field), field.get("description", "")))
    yield _table(("Input", "Default", "Allowed", "Meaning"), *rows) if rows else ""


def reference_files() -> dict[str, bytes]:
    blocks = [OPENING]
    for part, tools in PARTS.items():
        blocks.append(f"## {TITLES[part.name]}\n")
        blocks += [block for tool in tools if not tool.person_only for block in _tool(tool)]
    actions = [tool for tools in PARTS.values() for tool in tools if tool.person_only]
    blocks.append("## The person's actions\n\nThese are controls of the page, not tools.\n")
    blocks.append(_table(("Action", "Does"), *((f"`{tool.name}`", tool.description) for tool in actions)))
    schema = DIALECT | Evidence.model_json_schema(mode="serialization")
    return {
        "lab-tools.md": "\n".join(filter(None, blocks)).encode(),
        "schemas/lab-evidence.schema.json": json.dumps(schema, indent=1).encode() + b"\n",
    }


if __name__ == "__main__":
    for name, content in reference_files().items():
        Path(sys.argv[1], name).write_bytes(content)

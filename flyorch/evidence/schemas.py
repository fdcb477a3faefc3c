"""JSON Schemas, generated from the models. As a program, it writes them into the folder given."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from flyorch.evidence.pilot import Pilot
from flyorch.journal.records import RUN_RECORDS

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
ADDED_LATER = ("setup", "reflexes", "candidates", "policy", "synapses")  # so an older journal lacks them


def line_schema(records: TypeAdapter[Any], journal: str) -> dict[str, Any]:
    line = records.json_schema(mode="serialization")
    del line["discriminator"]  # an OpenAPI keyword
    for choice in line["oneOf"]:
        record = line["$defs"][choice["$ref"].rpartition("/")[2]]
        record["properties"]["hash"] = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
        record["required"] = [name for name in record["properties"] if name not in ADDED_LATER]
    return {"title": f"One line of a flyorch {journal}", **line}


def schema_files() -> dict[str, bytes]:
    schemas = {
        "journal.schema.json": line_schema(RUN_RECORDS, "journal"),
        "report.schema.json": Pilot.model_json_schema(mode="serialization"),
    }
    return {name: encode_schema(schema) for name, schema in schemas.items()}


def encode_schema(schema: dict[str, Any]) -> bytes:
    return json.dumps(DIALECT | schema, indent=1).encode() + b"\n"


if __name__ == "__main__":
    for name, content in schema_files().items():
        Path(sys.argv[1], name).write_bytes(content)

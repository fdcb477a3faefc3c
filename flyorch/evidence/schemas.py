"""JSON Schemas, generated from the models. As a program, it writes them into the folder given."""

import json
import sys
from pathlib import Path

from flyorch.evidence.pilot import Pilot
from flyorch.journal.records import RUN_RECORDS

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schema_files() -> dict[str, bytes]:
    line = RUN_RECORDS.json_schema(mode="serialization")
    del line["discriminator"]  # an OpenAPI keyword
    for choice in line["oneOf"]:
        record = line["$defs"][choice["$ref"].rpartition("/")[2]]
        record["properties"]["hash"] = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
        record["required"] = list(record["properties"])
    schemas = {
        "journal.schema.json": {"title": "One line of a flyorch journal", **line},
        "report.schema.json": Pilot.model_json_schema(mode="serialization"),
    }
    return {name: json.dumps(DIALECT | schema, indent=1).encode() + b"\n" for name, schema in schemas.items()}


if __name__ == "__main__":
    for name, content in schema_files().items():
        Path(sys.argv[1], name).write_bytes(content)

"""JSON Schemas of a report and of its journal's lines, generated from the models."""

import json
from typing import Any

from pydantic import BaseModel

from flyorch.evidence.facts import RunFacts
from flyorch.journal.chain import LogFormat
from flyorch.journal.records import RUN_LOG

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schema_files() -> dict[str, bytes]:
    return files_for("report", RunFacts, "journal", RUN_LOG)


def files_for(report: str, facts: type[BaseModel], journal: str, log: LogFormat[Any]) -> dict[str, bytes]:
    line = log.records.json_schema(mode="serialization")
    del line["discriminator"]  # an OpenAPI keyword
    for choice in line["oneOf"]:
        record = line["$defs"][choice["$ref"].rpartition("/")[2]]
        record["properties"]["hash"] = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
        record["properties"]["format"] = {"const": log.version}
        record["required"] = list(record["properties"])
    title = f"One line of a flyorch {journal.replace('-', ' ')}, in format {log.version}"
    schemas = {report: facts.model_json_schema(mode="serialization"), journal: {"title": title, **line}}
    return {
        f"schemas/{name}.schema.json": json.dumps(DIALECT | schema, indent=1).encode() + b"\n"
        for name, schema in schemas.items()
    }

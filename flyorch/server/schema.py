"""Prints the JSON Schema of the views, from which the browser's build generates its types."""

import json

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from flyorch.server.views import View


class WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # each title would become a type of its own


if __name__ == "__main__":
    models = [(model, "serialization") for model in View.__subclasses__()]
    _, schema = models_json_schema(models, schema_generator=WithoutFieldTitles)  # type: ignore[arg-type]
    print(json.dumps(schema))

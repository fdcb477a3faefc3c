"""Prints the JSON Schema of the views, from which the browser's build generates its types."""

import json

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from flyorch.lab import views
from flyorch.server import lab_routes, result_views, study_routes  # noqa: F401 (importing a module defines its views)
from flyorch.server.views import View


class WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # each title would become a type of its own


def descendants(model: type[BaseModel]) -> list[type[BaseModel]]:
    return [found for child in model.__subclasses__() for found in (child, *descendants(child))]


if __name__ == "__main__":
    models = [(model, "serialization") for model in (*descendants(View), *descendants(views.View))]
    _, schema = models_json_schema(models, schema_generator=WithoutFieldTitles)  # type: ignore[arg-type]
    print(json.dumps(schema))

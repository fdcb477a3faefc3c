"""A tool: the bases of its input, its JSON Schema and validation, and one call of it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from flyorch.lab.lab import AnyPart, Lab, LabRecord, StoredOperation
from flyorch.lab.results import CORRECT_IT, choices, invalid
from flyorch.lab.views import Actor, JsonObject, Work
from flyorch.text import plain


def _written(text: str) -> str:
    if not (text := plain(text).strip()):
        raise ValueError("is empty")
    return text


Text = Annotated[str, AfterValidator(_written)]
"""This is written text, not blank and without control characters. Give each field a `max_length`."""
Line = Annotated[Text, AfterValidator(lambda text: " ".join(text.split()))]
Cells = Annotated[Line, Field(max_length=2000)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


class Paged(Input):
    start: int = Field(0, ge=0, le=1_000_000, description="The first row. Give next_start for the next page.")


class Change(Input):
    lab_id: str | None = Field(None, max_length=64, description="The lab's, to be refused in another.")
    expected_revision: int | None = Field(None, description="The latest you saw, to be refused if stale.")


class Operation(Change):
    operation_id: str = Field(pattern=r"^[\w.:-]{1,64}$", description="A new name, or the same one to retry.")


AnyModel = TypeVar("AnyModel", bound=BaseModel)


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonObject:
        return self.generate_inner(schema["schema"])  # an optional field is simply left out


@cache
def input_schema(model: type[BaseModel]) -> JsonObject:
    """Return the schema without references or null types, which some model providers refuse."""
    schema = model.model_json_schema(schema_generator=_Plain)
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        named = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        return {
            key: inline(value)
            for key, value in (named | node).items()
            if key != "$ref" and value is not None and not (key == "title" and isinstance(value, str))
        }

    schema.pop("description", None)
    return dict(inline(schema))


def allowed_by(schema: JsonObject) -> str:
    """Return a field's range, in words."""
    if "anyOf" in schema:
        return ", or ".join(map(allowed_by, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return choices(schema.get("enum") or [schema["const"]])
    kind = schema.get("type", "any value")
    if kind in ("integer", "number"):
        low, high = (schema.get(end, schema.get(f"exclusive{end.title()}")) for end in ("minimum", "maximum"))
        above = f" {'from' if 'minimum' in schema else 'above'} {low:g}" if low is not None else ""
        below = f" {'to' if 'maximum' in schema else 'below'} {high:.10g}" if high is not None else ""
        return f"{'a whole number' if kind == 'integer' else 'a number'}{above}{below}"
    if kind == "string":
        if "pattern" in schema:
            return f"text that matches {schema['pattern']}"
        return f"text of up to {schema['maxLength']} characters" if "maxLength" in schema else "text"
    if kind == "array":
        count = f"{schema.get('minItems', 'up')} to {schema['maxItems']} " if "maxItems" in schema else ""
        return f"a list of {count}items, each {allowed_by(schema.get('items', {}))}"
    if kind == "object":
        fields = schema.get("properties")
        return f"an object with {', '.join(fields)}" if fields else "an object"
    return "true or false" if kind == "boolean" else str(kind)


def validate(model: type[AnyModel], body: bytes, schema: JsonObject) -> AnyModel:
    """Return the input, or refuse it in words of our own that name the field and its range."""
    try:
        return model.model_validate_json(body or b"{}")
    except ValidationError as error:
        # An unknown name first, as it is often the cause of a missing one.
        first, *others = sorted(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    for step in first["loc"]:
        inner = schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
        if inner is None and isinstance(schema.get("additionalProperties"), dict):
            inner = schema["additionalProperties"]
        if inner is None:
            break
        schema = inner
    field = ".".join(map(str, first["loc"])) or "input"
    wrong = {other["loc"][:1] for other in others} - {first["loc"][:1]}
    also = [name for name in model.model_fields if (name,) in wrong]
    complaints = {
        "missing": "is missing",
        "extra_forbidden": "is not a field here",
        "value_error": first["msg"].removeprefix("Value error, "),
    }
    message = f"{field[:80]} {complaints.get(first['type'], f'must be {allowed_by(schema)}')}."
    cure = CORRECT_IT + (f" Also check {', '.join(also)}." if also else "")
    raise invalid(field, message, allowed_by(schema), cure)


@dataclass(frozen=True)
class Tool(Generic[AnyPart]):
    name: str
    title: str
    description: str
    input: type[Input]
    run: Callable[["Call[AnyPart]", Any], JsonObject]
    read_only: bool = False
    untrusted: bool = False
    """Whether the result can hold what somebody wrote."""
    consequential: bool = False
    during_work: bool = False
    """Whether the tool may make its change while long work is under way."""
    person_only: bool = False
    """Whether it is an action of the page, which is never listed and which an agent cannot call."""
    unavailable: Callable[[AnyPart], str | None] | None = None
    """While this gives a reason, with its cure, the tool is unregistered."""
    adapt: Callable[[AnyPart, JsonObject], None] | None = None
    """This edits a copy of the input's schema to suit the state."""

    def schema_for(self, part: AnyPart) -> JsonObject:
        schema = input_schema(self.input)
        if self.adapt:
            self.adapt(part, schema := deepcopy(schema))
        return schema

    def why_not(self, part: AnyPart) -> str | None:
        return self.unavailable(part) if self.unavailable else None


class Stop(threading.Event):
    by: Actor | None = None
    """This is who cancelled the call. It is None when the server stops."""


@dataclass
class Call(Generic[AnyPart]):
    """A tool runs with the lab locked, except inside `working`."""

    lab: Lab
    part: AnyPart
    tool: str
    actor: Actor
    id: str
    operation: tuple[str, str] | None = None
    stop: Stop = field(default_factory=Stop)

    def commit(self, record: LabRecord, summary: str, result: JsonObject | None = None) -> None:
        """Journal the record and fold it. An operation gives its `result`, which a retry will get."""
        stored = None
        if self.operation and result is not None:
            name, digest = self.operation
            stored = StoredOperation(id=name, input_sha256=digest, result=result)
        marks = {"actor": self.actor, "action": self.tool, "summary": summary, "operation": stored}
        self.lab.append(record.model_copy(update=marks))

    @contextmanager
    def working(self, total: int) -> Iterator[None]:
        """Do long work, one call at a time. Others may still read, and call tools marked `during_work`."""
        self.lab.require_idle()
        self.lab.worker = self
        self.lab.work = Work(call=self.id, tool=self.tool, actor=self.actor, total=total)
        self.lab.lock.release()
        try:
            yield
        finally:
            self.lab.lock.acquire()
            self.lab.worker = self.lab.work = None
            self.lab.lock.notify_all()

    def progress(self, done: int, total: int = 0) -> None:
        if work := self.lab.work:
            self.lab.work = work.but(done=done, total=total or work.total)

    @property
    def control(self) -> JsonObject:
        """Return the keywords by which an experiment reports to this call, and is cancelled with it."""
        return {"on_progress": self.progress, "cancelled": self.cancelled}

    def cancelled(self) -> bool:
        return self.stop.is_set()

    @property
    def canceller(self) -> str:
        return self.stop.by or "server"


Handler = Callable[[Call[AnyPart], Any], JsonObject]


def tool(title: str, rules: str = "", **traits: Any) -> Callable[[Handler[AnyPart]], Tool[AnyPart]]:
    """Make a function a tool of the same name. Its input is the type of the parameter `given`.

    Its description, which agents read, is the function's docstring and then any `rules` that it shares.
    """

    def make(run: Handler[AnyPart]) -> Tool[AnyPart]:
        description = " ".join(f"{run.__doc__} {rules}".split())
        return Tool(run.__name__, title, description, get_type_hints(run)["given"], run, **traits)

    return make

"""Reads a user's task file."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationError

from flyneural.text import decode_text, encoding_of
from flyorch.errors import FlyorchError, NewerFormat
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.process.forwarder import MOST_PORTS
from flyorch.tasks.rules import Editable, tidy_pattern
from flyorch.tasks.task import EVALUATION_SECONDS
from flyorch.text import flag_of, one_line

FORMAT = 1
MOST_BYTES = 200_000
MOST_SERVICES = MOST_PORTS - 1  # the meter has one too
MOST_CHECKS = 20
NO_GOAL = "Make the failing tests pass."
TASK_FILE = "flyorch.toml"
NOT_KEYS = ("moved_from",)
AGENT_KEYS = ("backend", "model", "then_model")
MOST_LATER_MODELS = 10
FLAGS_ONLY = ("base_url", "api_key_env", "agent_command")
SANDBOX_KEYS = ("sandbox", "network", "services", "secrets", "agent_files", "agent_network")
JUNIT, REPORT, WORKSPACE = "{junit}", "{report}", "{workspace}"


def _inside(path: str) -> str:
    tidy = tidy_pattern(path).rstrip("/")
    if tidy.lstrip("!").startswith(("/", "~")) or ".." in tidy.split("/") or tidy in ("", ".", "!"):
        raise ValueError(f"{path!r} must be a path inside the workspace, relative to it")
    try:
        Editable([tidy])
    except (re.error, ValueError):
        raise ValueError(f"{path!r} is not a valid pattern") from None
    return tidy


def _service(value: object) -> object:
    """A port may be written as a number, as text, or after localhost."""
    port = re.fullmatch(r"(?:(?:localhost|127\.0\.0\.1):)?(\d{1,5})", str(value).strip())
    if port and 1024 <= int(port[1]) <= 65535:
        return int(port[1])
    if isinstance(value, str) and value.startswith(("/", "~/")):
        return value
    raise ValueError(f"{value!r} is neither a local port from 1024 to 65535 nor the whole path of a socket")


def _as_text(value: object) -> object:
    return str(value).lower() if isinstance(value, int | float) else value


def _as_names(value: object) -> object:
    """Take the names as a list, or as --conditions has them."""
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError('give the names of selectors, as in ["reflex"]')
    tidy = [name.strip().lower() for name in names if name.strip()]
    if len(set(tidy)) < len(tidy):
        raise ValueError("name each selector once")
    return tidy


def agent_name(text: str) -> str:
    """Check a name, which an agent's program must not be able to take for a flag."""
    if not re.fullmatch(r"[\w~/@][^\x00-\x1f]{0,199}", text.strip()):
        raise ValueError(f"{one_line(text, 40)!r} is not a name")
    return text.strip()


def _without_prices(models: list[str]) -> list[str]:
    if any("=" in model for model in models):
        raise ValueError("a task file may come from a stranger, so only the flag --then-model takes prices")
    return models


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)
Paths = Annotated[list[Annotated[Text, AfterValidator(_inside)]], OneOrMore]
AgentName = Annotated[str, AfterValidator(agent_name)]
LaterModels = Annotated[list[AgentName], OneOrMore, Field(max_length=MOST_LATER_MODELS)]
Variable = Annotated[str, StringConstraints(pattern=r"^[^=\x00]+$")]


class TaskFile(Frozen):
    format: Literal[1] = 1
    name: Annotated[Text, StringConstraints(max_length=80)]
    workspace: Text = "."
    editable: Paths = Field(default_factory=list)
    """An empty list of patterns makes everything editable but the tests and their configuration."""
    test: Text
    goal: str = ""
    setup: str = ""
    link: Paths = Field(default_factory=list)
    env: dict[Variable, Annotated[str, BeforeValidator(_as_text)]] = Field(default_factory=dict)
    timeout: float = Field(default=EVALUATION_SECONDS, gt=0, le=86_400)
    instructions: dict[Instruction, Text] = Field(default_factory=dict)
    backend: AgentName | None = None
    model: AgentName | None = None
    then_model: Annotated[LaterModels, AfterValidator(_without_prices)] | None = None
    conditions: Annotated[list[str], BeforeValidator(_as_names)] = Field(default_factory=list)
    reports: Paths = Field(default_factory=list)
    sandbox: bool = True
    network: bool = False
    services: Annotated[list[Annotated[int | str, BeforeValidator(_service)]], OneOrMore] = Field(
        default_factory=list, max_length=MOST_SERVICES
    )
    secrets: Annotated[list[Variable], OneOrMore] = Field(default_factory=list)
    agent_files: Paths = Field(default_factory=list)
    agent_network: bool = False
    require: Annotated[list[Text], OneOrMore] = Field(default_factory=list)
    max_wait: float = Field(default=0, ge=0, le=1e12)
    checks: dict[Annotated[Text, StringConstraints(max_length=40)], Text] = Field(
        default_factory=dict, max_length=MOST_CHECKS
    )
    challenge: bool = False
    excuse_failing: bool = False
    moved_from: list[str] = Field(default_factory=list)
    """This is no key of the file. It lists the project's former places, which linked folders may name."""

    @property
    def commands(self) -> str:
        """Return all the commands that judge a patch."""
        return "\n".join([self.test, *self.checks.values()])

    @property
    def has_goal(self) -> bool:
        return self.goal.strip() not in ("", NO_GOAL)

    @property
    def names_report(self) -> bool:
        texts = (self.test, *self.env.values())
        return bool(self.reports) or any(JUNIT in text or REPORT in text for text in texts)


def find_task_file() -> Path | None:
    """Look in the current folder and those above it, as far as the top of its repository."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        file, git = folder / TASK_FILE, folder / ".git"
        # Anyone can leave a file in a shared folder above, such as /tmp.
        if file.is_file() and file.stat().st_uid in (os.getuid(), here.stat().st_uid):
            return Path(os.path.relpath(file))
        if git.is_dir() or (git.is_file() and b"/modules/" not in git.read_bytes()):
            break
    return None


def task_file_at(path: Path) -> Path:
    """A project's folder stands for the task file in it."""
    return path / TASK_FILE if path.is_dir() else path


def read_task_file(path: Path) -> TaskFile:
    """Read a task file, and make its `workspace` an absolute path."""
    path = task_file_at(path)
    table = _parse(path)
    if table.get("format", FORMAT) != FORMAT:
        raise NewerFormat(path, table["format"], FORMAT)
    _refuse_unknown(path, table, [key for key in TaskFile.model_fields if key not in NOT_KEYS], "")
    if isinstance(table.get("instructions"), dict):
        _refuse_unknown(path, table["instructions"], [one.value for one in Instruction], "instructions.")
    try:
        task = TaskFile.model_validate({"name": path.stem, **table})
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
        if problem["type"] == "missing":
            raise FlyorchError(f"{path} has no `{key}`. Add it; `flyorch init` writes an example.") from None
        raise FlyorchError(f"{path}, `{key}`: {problem['msg'].removeprefix('Value error, ')}.") from None
    if misspelt := re.search(r"(?<!\$)\{(?!junit\}|report\})\s*(?i:junit|report)[\w.-]*\s*\}", task.test):
        raise FlyorchError(f"{path}: `test` has {misspelt[0]}, which is not filled in. Write {JUNIT}.")
    written = Path(os.path.expanduser(task.workspace.replace("\\", "/")))  # noqa: PTH111 (never raises)
    if str(written).startswith("~") and not (path.parent / written).is_dir():
        raise FlyorchError(
            f"{path}, `workspace`: there is no user {one_line(written.parts[0][1:])}. "
            f"For a folder in your own home, write ~/{one_line(str(written)[1:])}."
        )
    workspace = os.path.realpath(path.parent / written)
    return task.model_copy(update={"workspace": workspace, "name": one_line(task.name)})


def write_links(path: Path, link: Sequence[str]) -> None:
    """Change the key `link`, and keep the file's comments, its line ends and any form of Unicode."""
    path = task_file_at(path)
    content = path.read_bytes()
    text, encoding = decode_text(content), encoding_of(content)
    encoding = encoding if encoding.lower().startswith("utf") else "utf-8"  # which can hold any path
    document = tomlkit.parse(re.sub(r"\r\n?", "\n", text))
    document["link"] = list(link)
    line_end = found[0] if (found := re.search(r"\r\n?", text)) else "\n"
    path.write_bytes(tomlkit.dumps(document).replace("\n", line_end).encode(encoding))


def _parse(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FlyorchError(
            f"There is no task file {path}. Write one with `flyorch init`, or use --task discount."
        )
    if path.stat().st_size > MOST_BYTES:
        raise FlyorchError(f"{path} is over {MOST_BYTES // 1000} kB, too big for a task file. Check --task.")
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", decode_text(path.read_bytes())))
    except tomllib.TOMLDecodeError as error:
        raise FlyorchError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and write paths with /."
        ) from None


def _refuse_unknown(path: Path, table: dict[str, Any], known: Iterable[str], prefix: str) -> None:
    keys = list(known)
    for key in table:
        if key in keys:
            continue
        if (flag := key.lower().replace("-", "_")) in FLAGS_ONLY:
            cure = f"A task file may come from a stranger, so only the flag {flag_of(flag)} can set that."
        elif prefix and key in TaskFile.model_fields:
            cure = "Move it above the first [table]."
        elif near := difflib.get_close_matches(key.lower(), keys, 1):
            cure = f"Did you mean `{near[0]}`?"
        else:
            cure = f"The keys are {', '.join(keys)}."
        raise FlyorchError(f"{path} has an unknown key, `{prefix}{one_line(key)}`. {cure}")

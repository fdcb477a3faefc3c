"""What the adapters of Claude Code, Codex and OpenCode share: their program and its own settings."""

import re
import shutil
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flyorch.agents.backend import BackendKind, ModelBackend
from flyorch.agents.home import private_environment
from flyorch.errors import Caution, FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.records import BackendInfo
from flyorch.privacy.secret_sources import words_of
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import CHECK_SECONDS, Command, capture
from flyorch.text import last_words, one_line

ROUTING_WORDS = re.compile(
    "account|auth|authorization|bearer|cert|certificate|credentials?|deployment|domain|endpoint|fetch|gateway"
    "|headers?|host|hostname|key|location|oauth|password|port|profile|project|proxy|query|region|resource"
    "|secret|socket|tenant|token|uri|urls?|(api|base)(base|key|url)"
)

Table = Mapping[str, Any]


@dataclass(frozen=True)
class Program:
    name: str
    title: str
    package: str
    tested_version: str
    permissions: dict[Instruction, str]
    quiet: Mapping[str, str] = field(default_factory=dict)
    """These variables keep it from calling home."""

    @property
    def install(self) -> str:
        return f"`npm install -g {self.package}@{self.tested_version}`"

    def locate(self) -> str:
        if not (found := shutil.which(self.name)):
            raise FlyorchError(f"{self.name} is not on PATH. Run {self.install}, or use --backend local.")
        return str(Path(found).absolute())

    def version(self) -> str:
        with Scratch() as folder:
            env = private_environment(Path(folder), self.quiet)
            ended, output = capture(Command([self.locate(), "--version"], Path(folder), env, CHECK_SECONDS))
        if not ended.succeeded:
            raise FlyorchError(
                f"`{self.name} --version` {ended}: {last_words(output)} Install it again with {self.install}."
            )
        found = re.findall(r"(?m)(?:^|[ v])(\d+\.\d+[\w.+-]*)(?: \(.*\))?\s*$", output)
        return found[-1] if found else "unknown"

    def check_tested(self) -> str:
        if (version := self.version()) != self.tested_version:
            raise Caution(f"Version {version} is untested. {self.install} gives the tested one.")
        return f"version {version}"

    def kind(self, adapter: type["Adapter"], **more: Any) -> BackendKind:
        checks = {self.name: self.check_tested, **more.pop("checks", {})}
        return BackendKind(self.title, adapter, program=self.name, checks=checks, **more)


class Adapter(ModelBackend):
    program: Program

    def check(self) -> BackendInfo:
        program = self.program
        version = program.version()
        return self.describe(program.name, f"{program.title} {version}", version, program.permissions)


def read_settings(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """Read one of an agent's files. A broken one is refused, or the code could go to the wrong server."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        settings = parse(text) if text.strip() else {}
        if not isinstance(settings, dict):
            raise ValueError("it holds no table of settings")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise FlyorchError(
            f"{path} cannot be read ({one_line(str(error))}), so it is not known where your code would go. "
            "Repair it, or give --base-url."
        ) from None
    return settings


def settings_of_workspace(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """Read a file that the agent can change, and pass over one that it has broken."""
    with suppress(FlyorchError, OSError):
        return read_settings(path, parse) if path.is_file() else {}
    return {}


def not_understood(name: str, place: object) -> FlyorchError:
    return FlyorchError(
        f"flyorch does not know how {one_line(name, 80)} in {place} changes where your code and keys go. "
        "Remove it, or name the server with --base-url."
    )


def require_understood(table: Table, known: Collection[str], place: object) -> None:
    """Refuse an unknown setting that holds an address, or whose name speaks of routing or logging in."""
    for name in sorted(table.keys() - known):
        if "://" in str(table[name]) or any(map(ROUTING_WORDS.fullmatch, words_of(name))):
            raise not_understood(name, place)


def outranked_by(file: Path) -> FlyorchError:
    return FlyorchError(f"{file} sets the agent's server, which outranks --base-url. Leave that flag out.")


def merged(*layers: Table) -> dict[str, Any]:
    """Merge tables key by key, so that a later one wins."""
    result: dict[str, Any] = {}
    for key, value in (pair for layer in layers for pair in layer.items()):
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def picked(table: Table, keys: Collection[str]) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}

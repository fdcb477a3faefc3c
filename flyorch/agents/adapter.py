"""What the adapters of Claude Code, Codex and OpenCode share: finding the program, and checking it."""

import re
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from flyorch.agents.backend import BackendKind, ModelBackend
from flyorch.agents.home import private_environment
from flyorch.errors import Caution, FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.records import BackendInfo
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import CHECK_SECONDS, Command, capture
from flyorch.text import last_words

REMEMBERED_SECONDS = 600


@dataclass(frozen=True, eq=False)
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

    def installation(self) -> object:
        """Return a key under which to remember what was found out, so that a queue need not ask per item.

        It changes with the program's file, and every few minutes, as that may be a version manager's shim.
        """
        program = self.locate()
        return program, Path(program).stat().st_ctime_ns, time.monotonic() // REMEMBERED_SECONDS

    def version(self) -> str:
        return _version(self, self.installation())

    def ask_version(self) -> str:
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


@cache
def _version(program: Program, installation: object) -> str:
    return program.ask_version()


class Adapter(ModelBackend):
    program: Program

    def check(self) -> BackendInfo:
        program = self.program
        version = program.version()
        return self.describe(program.name, f"{program.title} {version}", version, program.permissions)

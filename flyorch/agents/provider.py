"""Describes where an agent's model is, and the program that runs the agent."""

import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.agents.destination import Destination, Server, is_plain_url
from flyorch.agents.home import private_environment
from flyorch.errors import Caution, FlyorchError
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import Command, Exit, capture
from flyorch.text import last_words

KEY_VARIABLE = "FLYORCH_API_KEY"
PROVIDER_NAME = "flyorch"
CHECK_SECONDS = 60


@dataclass(frozen=True)
class Provider:
    """Without `base_url`, the CLI uses the user's own login."""

    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    command: str = ""
    """That of --agent-command."""
    project: Path | None = None
    """The user's own folder, which may hold settings for the agent."""
    token: str | None = field(default=None, repr=False)
    """Takes the key's place, where `base_url` is the meter's."""

    def __post_init__(self) -> None:
        if self.model and not re.fullmatch(r"[^\s{}-][^\s{}]{0,199}", self.model):
            raise FlyorchError(
                f"{self.model!r} is not a model name. Give --model as your provider spells it."
            )
        if self.api_key_env and not self.base_url:
            raise FlyorchError("--api-key-env goes with --base-url. Leave it out to use the CLI's own login.")
        if self.api_key_env and not re.fullmatch(r"[A-Za-z_]\w*", self.api_key_env):
            raise FlyorchError(
                "--api-key-env takes the name of a variable, such as OPENAI_API_KEY, not a key."
            )
        if self.base_url and not is_plain_url(self.base_url):
            raise FlyorchError(
                "--base-url must look like http://127.0.0.1:8000/v1, with no password or query. "
                "Give a key through --api-key-env."
            )

    @property
    def key(self) -> str | None:
        if not self.api_key_env:
            return None
        return self.token or os.environ.get(self.api_key_env, "").strip() or None

    @property
    def destination(self) -> Destination | None:
        """The one that the flags name."""
        if not self.base_url:
            return None
        return Destination(self.model, self.base_url, "from --base-url", Server(self.base_url, self.key))

    def check_key(self) -> None:
        if self.api_key_env and not self.key:
            raise FlyorchError(
                f"The variable {self.api_key_env} is empty or not set. Export the API key in it, "
                "or leave out --api-key-env if the server needs none."
            )

    def environment(self, home: Path, task: Mapping[str, str]) -> dict[str, str]:
        return private_environment(home, task) | ({KEY_VARIABLE: self.key} if self.key else {})


NO_LOGIN = Provider(base_url="http://127.0.0.1")
"""For asking a CLI about itself. Naming a server, which is never called, keeps it off the user's login."""


@dataclass(frozen=True)
class Program:
    name: str
    package: str
    tested_version: str

    @property
    def install_command(self) -> str:
        return f"npm install -g {self.package}@{self.tested_version}"

    def is_installed(self) -> bool:
        return shutil.which(self.name) is not None

    def locate(self) -> str:
        if not (found := shutil.which(self.name)):
            raise FlyorchError(
                f"{self.name} is not on PATH. Run `{self.install_command}`, or use --backend local."
            )
        return str(Path(found).absolute())

    def ask(
        self, arguments: Sequence[str], environment: Callable[[Path], Mapping[str, str]]
    ) -> tuple[Exit, str]:
        """Runs a command that sends nothing, in a home that is then thrown away."""
        with Scratch() as folder:
            home = Path(folder)
            return capture(Command([self.locate(), *arguments], home, environment(home), CHECK_SECONDS))

    def version(self, environment: Callable[[Path], Mapping[str, str]]) -> str:
        ended, output = self.ask(["--version"], environment)
        if not ended.succeeded:
            raise FlyorchError(
                f"`{self.name} --version` {ended}: {last_words(output)} "
                f"Install it again with `{self.install_command}`."
            )
        found = re.findall(r"(?m)(?:^|[ v])(\d+\.\d+[\w.+-]*)(?: \(.*\))?\s*$", output)
        return found[-1] if found else "unknown"

    def check_tested(self, version: str) -> str:
        if version != self.tested_version:
            raise Caution(f"Version {version} is untested. `{self.install_command}` gives the tested one.")
        return f"version {version}"

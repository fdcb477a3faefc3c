"""Where an agent's model is, as the user's flags give it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.agents.destination import Destination, Server, is_plain_url
from flyorch.agents.home import private_environment
from flyorch.errors import FlyorchError

KEY_VARIABLE = "FLYORCH_API_KEY"
PROVIDER_NAME = "flyorch"


@dataclass(frozen=True)
class Provider:
    """Without `base_url`, the agent uses the user's own settings and login."""

    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    command: str = ""
    """This is the value of --agent-command."""
    project: Path | None = None
    """This is the user's own folder, which may hold settings for the agent."""
    token: str | None = field(default=None, repr=False)
    """This takes the key's place when `base_url` is the meter's."""
    may_be_sandboxed: bool = True
    """This is false once the user has given --no-sandbox."""

    def __post_init__(self) -> None:
        if self.model and not re.fullmatch(r"[^\s{}-][^\s{}]{0,199}", self.model):
            raise FlyorchError(
                f"{self.model!r} is not a model name. Give --model as your provider spells it."
            )
        if self.api_key_env and not self.base_url:
            raise FlyorchError("--api-key-env goes with --base-url. Leave it out for the agent's own login.")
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
        """Return the destination that the flags name, if they name one."""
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
"""This is for trying an agent. Naming a server, which is never called, keeps it off the user's login."""

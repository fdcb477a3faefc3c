"""What agents' CLIs have in common: where the model is, the program, and an isolated home to run in."""

import os
import re
import shutil
import site
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from flyorch.errors import Caution, FlyorchError
from flyorch.process.supervisor import Command, Exit, capture
from flyorch.scratch import Scratch
from flyorch.text import last_words

KEY_VARIABLE = "FLYORCH_API_KEY"
PROVIDER_NAME = "flyorch"
CHECK_SECONDS = 60

# With a server of the user's choosing, these are all that a CLI inherits.
_INHERITED = re.compile(
    r"PATH|LANG|LC_\w+|TZ|SHELL|USER|LOGNAME|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS"
    r"|(?i:(HTTPS?|ALL|NO)_PROXY)"
)
# Version managers that would otherwise look for their tools in the private home.
_TOOL_HOMES = {
    "ASDF_DATA_DIR": ".asdf",
    "CARGO_HOME": ".cargo",
    "MISE_DATA_DIR": ".local/share/mise",
    "RUSTUP_HOME": ".rustup",
    "VOLTA_HOME": ".volta",
}
_PRIVATE_FOLDERS = {
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_CACHE_HOME": "cache",
    "XDG_STATE_HOME": "state",
    "TMPDIR": "tmp",
}


@dataclass(frozen=True)
class Provider:
    """Without `base_url`, the CLI uses the user's own login."""

    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None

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
        if self.base_url and not _is_plain_url(self.base_url):
            raise FlyorchError(
                "--base-url must look like http://127.0.0.1:8000/v1, with no password or query. "
                "Give a key through --api-key-env."
            )

    @property
    def key(self) -> str | None:
        if not self.api_key_env:
            return None
        return os.environ.get(self.api_key_env, "").strip() or None

    def check_key(self) -> None:
        if self.api_key_env and not self.key:
            raise FlyorchError(
                f"The variable {self.api_key_env} is empty or not set. Export the API key in it, "
                "or leave out --api-key-env if the server needs none."
            )

    def environment(self, home: Path, task: Mapping[str, str]) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not self.base_url or _INHERITED.fullmatch(k)}
        env["PYTHONUSERBASE"] = site.getuserbase()
        for variable, folder in _TOOL_HOMES.items():
            place = Path(os.environ.get(variable) or Path.home() / folder)
            if place.is_dir():
                env[variable] = str(place)
        env |= {**task, "HOME": str(home)}
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for variable, folder in _PRIVATE_FOLDERS.items():
            (home / folder).mkdir(exist_ok=True)
            env[variable] = str(home / folder)
        if self.key:
            env[KEY_VARIABLE] = self.key
        return env


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return well_formed and "@" not in parts.netloc and not re.search(r"[\s?#{}]", url)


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
        found = re.findall(r"(?m)(?:^|[ v])(\d+\.\d+[\w.+-]*)\s*$", output)
        return found[-1] if found else "unknown"

    def check_tested(self, version: str) -> str:
        if version != self.tested_version:
            raise Caution(f"Version {version} is untested. `{self.install_command}` gives the tested one.")
        return f"version {version}"

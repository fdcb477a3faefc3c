"""What a task's commands and its agent are given of the user's machine: variables, files and services."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from flyneural.places import cache_home
from flyorch.process import toolchains
from flyorch.process.sandbox import Sandbox, local_services, require_sandbox
from flyorch.process.toolchains import usual_variables
from flyorch.tasks.origin import environment_for, packages_elsewhere
from flyorch.tasks.runners.registry import RUNNERS
from flyorch.tasks.taskfile import JUNIT, MOST_SERVICES, REPORT, WORKSPACE, TaskFile

_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_NEVER_NEEDED = re.compile(r"^(_|PWD|OLDPWD|SHLVL|(XDG|FLYORCH|SSH|DBUS|GPG)_\w+)$|(?i:cache(_?dir)?$)")
OFFLINE = re.compile(
    r"(?i)connection ?refused|ECONNREFUSED|EAI_AGAIN|\bENOTFOUND|name resolution"
    r"|network is unreachable|could not connect"
)
_NOT_DOWNLOADED = re.compile(
    r"(?i)no matching distribution|ENOTCACHED|failed to (fetch|download|get)|dial tcp"
)
_PACKAGE_INDEX = re.compile(
    r"(?i)(PIP|UV|NPM_CONFIG|COREPACK|YARN)_\w*(INDEX|REGISTRY|CERT|CAFILE|LINKS)\w*|GOPROXY"
)


@dataclass(frozen=True)
class Surroundings:
    task: TaskFile
    keys: Collection[str] = ()
    """These variables hold the model's key, and never reach the tests."""

    def environment(self, root: Path, report: str = os.devnull) -> dict[str, str]:
        """Return the variables that the task sets in a copy, for the tests and the agent alike."""
        # Without bytecode, an edit within the second of a run cannot be hidden by a stale .pyc.
        env = {"PYTHONDONTWRITEBYTECODE": "1", **environment_for(self.task.link, root)}
        for runner in RUNNERS if root != self._origin else ():
            env |= runner.own_folders(root)
        known = os.environ | env
        for name, value in self.task.env.items():
            if value != f"${name}" or name in known:  # one that is only handed on may be unset
                value = _VARIABLE.sub(lambda found: known.get(found[1] or found[2], found[0]), value)
                env[name] = value.replace(WORKSPACE, str(root)).replace(JUNIT, report).replace(REPORT, report)
        return env

    def tests_environment(self, root: Path, report: str = os.devnull) -> dict[str, str]:
        names = {*usual_variables(), *self.task.secrets} if self.task.sandbox else os.environ.keys()
        inherited = {name: os.environ[name] for name in os.environ if name in names and name not in self.keys}
        return inherited | self.environment(root, report)

    def setup_environment(self, root: Path) -> dict[str, str]:
        indexes = {name: value for name, value in os.environ.items() if _PACKAGE_INDEX.fullmatch(name)}
        return indexes | self.tests_environment(root)

    def lacked_network(self, output: str) -> bool:
        """Whether an installer failed for want of the network, and not because of what it was asked for."""
        is_closed = self.task.sandbox and not self.task.network
        return bool(OFFLINE.search(output) or (is_closed and _NOT_DOWNLOADED.search(output)))

    def withheld_variables(self) -> list[str]:
        """List the user's variables that the tests do not get, and could."""
        given = {*self.tests_environment(self._origin), *self.keys}
        return sorted(name for name in os.environ if name not in given and not _NEVER_NEEDED.search(name))

    def withheld_services(self) -> list[int | str]:
        found = local_services() if self.task.sandbox else []
        room = MOST_SERVICES - len(self.task.services)
        return [one for one in found if one not in self.task.services][:room]

    def with_all_withheld(self) -> "Surroundings":
        """Return surroundings with every variable and local service, to learn whether the tests need one."""
        secrets = [*self.task.secrets, *self.withheld_variables()]
        services = [*self.task.services, *self.withheld_services()]
        return replace(self, task=self.task.model_copy(update={"secrets": secrets, "services": services}))

    def tests_sandbox(self, base: Sandbox) -> Sandbox:
        require_sandbox()
        sandbox = self.agents_sandbox(base)
        named = toolchains.paths_named(os.environ.get(name, "") for name in self.task.secrets)
        return replace(sandbox, readable=[*sandbox.readable, *named], network=self.task.network)

    def agents_sandbox(self, base: Sandbox) -> Sandbox:
        return replace(
            base,
            readable=[*base.readable, *self._named_paths(), *self._linked_tools()],
            hidden=[*base.hidden, cache_home()],
            network=self.task.agent_network,
            services=[one if isinstance(one, int) else Path(one).expanduser() for one in self.task.services],
        )

    @property
    def _origin(self) -> Path:
        return Path(self.task.workspace)

    def _named_paths(self) -> Iterator[Path]:
        env = self.environment(Path(os.devnull))  # so that {workspace} names nothing
        texts = [self.task.test, self.task.setup, *(env.get(name, "") for name in self.task.env)]
        return toolchains.paths_named([*texts, *packages_elsewhere(self._origin, self.task.link)])

    def _linked_tools(self) -> Iterator[Path]:
        """Yield what the linked environments point to. The agent could redirect those of a copy."""
        folders = [self._origin / folder for folder in self.task.link]
        programs = (folder / name for folder in folders for name in ("bin", ".bin"))
        found = [*toolchains.programs(programs), *toolchains.editable_installs(folders)]
        return (path for path in found if not path.is_relative_to(self._origin))

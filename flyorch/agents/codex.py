"""Drives `codex exec`."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from flyorch.agents import events
from flyorch.agents.adapter import Adapter, Program
from flyorch.agents.backend import Request
from flyorch.agents.codex_settings import METERS_TABLE, find_destination, users_home
from flyorch.agents.confinement import confined
from flyorch.agents.destination import ROUTE_VARIABLES, Destination
from flyorch.agents.events import Erred, Event, count_field, entry, field, items_field, text_field
from flyorch.agents.home import private_environment, private_file, private_folder
from flyorch.agents.provider import KEY_VARIABLE, NO_LOGIN, PROVIDER_NAME
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.sandbox import NAMESPACE_CURE, Sandbox, sandbox_problem
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import CHECK_SECONDS, Command, capture
from flyorch.process.toolchains import paths_named
from flyorch.text import last_words

# Tests write caches, so Test cannot be read-only. Its edits are undone afterwards.
SANDBOX = {
    Instruction.INVESTIGATE: "read-only",
    Instruction.FIX: "workspace-write",
    Instruction.TEST: "workspace-write",
}
PERMISSIONS = {instruction: f"sandbox {mode}" for instruction, mode in SANDBOX.items()}
CODEX = Program("codex", "Codex", "@openai/codex", "0.177.3", PERMISSIONS)
SETTINGS = (
    "agents.enabled=false",  # most real models ignore the feature multi_agent
    'approval_policy="never"',
    "allow_login_shell=false",  # a login shell would drop the task's virtual environment from PATH
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "feedback.enabled=false",
    'otel.metrics_exporter="none"',
    "project_root_markers=[]",  # no AGENTS.md from above the workspace
    "sandbox_workspace_write.exclude_slash_tmp=true",
    "suppress_unstable_features_warning=true",
    'web_search="disabled"',
)
DISABLED = (
    "api_key_model_discovery",
    "apps",
    "daemon_auto_start",
    "daemon_updates",
    "multi_agent",
    "plugins",
    "remote_plugin",
    "shell_snapshot",  # it would write the environment, key included, into the run directory
    "skill_mcp_dependency_install",
    "system_proxy_fallback",
    "unbounded_connection_retries",
)
BROKEN_SANDBOX = ("bwrap: ", "sandbox-exec: ")
OWN_BUDGET_SPENT = "budget reached"


class Codex(Adapter):
    program = CODEX

    def check(self) -> BackendInfo:
        info = super().check()
        try:
            require_own_sandbox(is_nested=self.provider.may_be_sandboxed and not sandbox_problem())
        except FlyorchError:  # which a call says again, unless the user has turned our sandbox off
            require_own_sandbox(is_nested=False)
        return info

    def find_destination(self) -> Destination:
        return find_destination(self.provider)

    def command(self, request: Request) -> Command:
        if request.sandbox:
            require_own_sandbox(is_nested=True)
        arguments = ["exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"]
        arguments += ["--cd", str(request.workspace), "--model", self.provider.model]
        login = self.destination().login
        arguments += _flags(self._model_settings(request) | _permissions(request, self.destination(), []))
        arguments += [word for feature in DISABLED for word in ("--disable", feature)]
        if request.session:
            arguments += ["resume", request.session.id]  # flags are refused after this word
        env = _environment(request.home, request.environment)
        if request.meter:
            env[KEY_VARIABLE] = request.meter.token
        if copy := login.copy_for(request.home):
            private_file(request.home, "codex/auth.json", copy)
        if login.keyring_cure:
            env["CODEX_HOME"] = str(users_home())  # the keyring's entry is named after it
        return request.command([CODEX.locate(), *arguments, "-"], env)

    def shell(self, request: Request, argv: Sequence[str], writable: Sequence[Path]) -> Command:
        arguments = ["sandbox", *_flags(_permissions(request, self.destination(), writable)), "--", *argv]
        env = _environment(request.home, request.environment)
        return replace(request.command([CODEX.locate(), *arguments], env), stdin=b"")

    def paths_needed(self, command: Command) -> Iterable[Path]:
        catalogue = text_field(self.destination().settings, "model_catalog_json")
        return paths_named([command.argv[0], catalogue])

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        match field(line, "type"):
            case "thread.started":
                yield events.SessionNamed(text_field(line, "thread_id"))
            case "item.started" | "item.completed" as kind:
                yield from _item(field(line, "item"), completed=kind == "item.completed")
            case "turn.failed" if OWN_BUDGET_SPENT in text_field(line, "error", "message"):
                yield events.Capped("tokens")
            case "error":
                yield Erred(text_field(line, "message"))
            case "turn.failed":
                yield Erred(text_field(line, "error", "message"))
            case "turn.completed":
                yield events.used(_usage_since(reported, field(line, "usage")))
                yield events.Finished()

    def _model_settings(self, request: Request) -> dict[str, object]:
        settings = dict(self.destination().settings)
        if server := self.destination().server:
            table = {"name": PROVIDER_NAME, "wire_api": "responses", **settings.get(METERS_TABLE, {})}
            table |= {"base_url": request.meter.url if request.meter else server.url, "env_key": KEY_VARIABLE}
            return settings | {"model_provider": PROVIDER_NAME, METERS_TABLE: table}
        if (tokens := request.limits.get("tokens", float("inf"))) < float("inf"):
            budget = {"enabled": True, "limit_tokens": int(tokens), "reminder_at_remaining_tokens": []}
            settings["features.rollout_budget"] = budget
        return settings


def require_own_sandbox(is_nested: bool) -> None:
    """Refuse a broken sandbox, in which every command fails while the turn completes and is paid for."""
    _try_sandbox(is_nested, CODEX.installation())


@cache
def _try_sandbox(is_nested: bool, installation: object) -> None:
    with Scratch() as name:
        folder = Path(name).resolve()
        workspace, plain = private_folder(folder, "workspace"), Codex(NO_LOGIN)
        sandbox = Sandbox(folder / "user", [workspace]) if is_nested else None
        request = Request("", Instruction.TEST, workspace, folder / "home", CHECK_SECONDS, sandbox=sandbox)
        ended, output = capture(confined(plain.shell(request, ["true"], []), plain, request))
    if not ended.succeeded:
        where = "inside flyorch's" if is_nested else "here"
        raise FlyorchError(
            f"Codex's sandbox does not work {where}: {last_words(output, 200) or f'It {ended}.'}\n"
            f"{NAMESPACE_CURE}. Or use --backend opencode."
        )


def _environment(home: Path, task: Mapping[str, str]) -> dict[str, str]:
    return private_environment(home, task) | {"CODEX_HOME": str(private_folder(home, "codex"))}


def _permissions(request: Request, destination: Destination, writable: Sequence[Path]) -> dict[str, object]:
    """Return a profile of permissions. Codex's own modes deny the loopback and caches that tests need."""
    login, sandbox, caches = destination.login, request.sandbox, [request.home, *writable]
    denied = [*login.paths, *([copy.parents[1]] if (copy := login.copy_for(request.home)) else [])]
    if sandbox:
        caches += [path for path in sandbox.writable if not request.workspace.is_relative_to(path)]
        caches += [Path("/tmp"), Path.home()]  # which are the sandbox's own
        # Around a metered Codex, our sandbox has only the meter and the task's services to offer.
        has_network = sandbox.network or destination.server is not None
    else:
        denied += filter(Path.is_file, [users_home() / "auth.json", users_home() / ".env"])
        has_network = request.network
    files = {":root": "read", ":tmpdir": "write", **dict.fromkeys(map(str, caches), "write")}
    files[str(request.home / "codex")] = "read"
    files[":workspace_roots"] = "read" if request.instruction is Instruction.INVESTIGATE else "write"
    secret = [name for name in login.variables if not re.fullmatch(ROUTE_VARIABLES, name)]
    return {
        "sandbox_mode": SANDBOX[request.instruction],  # for a version that does not know the rest
        "default_permissions": PROVIDER_NAME,
        f"permissions.{PROVIDER_NAME}": {
            "filesystem": files | dict.fromkeys(map(str, denied), "deny"),
            "network": {"enabled": True, "allow_local_binding": True},
        },
        "features.network_proxy": not has_network,  # commands then have only a loopback of their own
        "shell_environment_policy.exclude": [KEY_VARIABLE, *secret],
    }


def _flags(settings: Mapping[str, object]) -> list[str]:
    pairs = [*SETTINGS, *(f"{name}={_toml(value)}" for name, value in settings.items())]
    return [word for pair in pairs for word in ("-c", pair)]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(one)}" for key, one in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)


def _item(item: object, completed: bool) -> Iterator[Event]:
    kind, failed = text_field(item, "type"), field(item, "status") == "failed"
    if kind not in ("error", "reasoning"):
        yield events.Stepped(text_field(item, "id") or None)
    if not completed:
        return
    if kind == "agent_message":
        yield entry("message", text_field(item, "text"))
    elif kind == "error":
        yield entry("notice", text_field(item, "message"))
    elif kind == "command_execution":
        output = text_field(item, "aggregated_output")
        yield entry("tool", text_field(item, "command"), output, failed)
        if failed and output.startswith(BROKEN_SANDBOX):
            yield Erred(output, cause="sandbox")
    elif kind == "file_change":
        names = [Path(text_field(change, "path")).name for change in items_field(item, "changes")]
        yield entry("tool", " ".join(["edit", *names]), failed=failed)


def _usage_since(reported: Usage, total: object) -> Usage:
    """Return the growth of Codex's running total, in which cached tokens are part of the input."""
    cached = count_field(total, "cached_input_tokens")
    fresh = max(0, count_field(total, "input_tokens") - cached)
    output = count_field(total, "output_tokens")
    # A total that has fallen has started again, so all of it is new.
    if fresh >= reported.input and cached >= reported.cached and output >= reported.output:
        fresh, cached, output = fresh - reported.input, cached - reported.cached, output - reported.output
    return Usage(input=fresh, cached=cached, output=output)


def _check_sandbox() -> str | None:
    if not shutil.which(CODEX.name):
        return None
    require_own_sandbox(is_nested=not sandbox_problem())
    return "runs a command"


KIND = CODEX.kind(Codex, checks={"codex sandbox": _check_sandbox})

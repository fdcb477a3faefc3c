"""Drives `codex exec`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.codex_settings import Carried, carry_over, users_home
from flyorch.agents.destination import Destination
from flyorch.agents.events import (
    Capped,
    Erred,
    Event,
    Finished,
    SessionNamed,
    Stepped,
    Used,
    count_field,
    entry,
    field,
    text_field,
)
from flyorch.agents.provider import KEY_VARIABLE, NO_LOGIN, PROVIDER_NAME, Program, Provider
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.text import last_words

CODEX = Program("codex", "@openai/codex", "0.177.3")

# Tests write caches, so Test cannot be read-only. Its edits are undone afterwards.
SANDBOX = {
    Instruction.INVESTIGATE: "read-only",
    Instruction.FIX: "workspace-write",
    Instruction.TEST: "workspace-write",
}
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
    f'shell_environment_policy.exclude=["{KEY_VARIABLE}","OPENAI_API_KEY","CODEX_API_KEY"]',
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


class Codex(Backend):
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.secret = provider.key

    def check(self) -> BackendInfo:
        version = self.version()
        self.provider.check_key()
        self.check_sandbox()
        return BackendInfo(
            name="codex",
            label=f"Codex {version}, model {self.provider.model}",
            model=self.provider.model,
            cli_version=version,
            permissions={instruction: f"sandbox {mode}" for instruction, mode in SANDBOX.items()},
        )

    def destination(self) -> Destination:
        return self._carried.destination

    @cached_property
    def _carried(self) -> Carried:
        named = self.provider.destination
        return Carried(named) if named else carry_over(self.provider.model)

    def version(self) -> str:
        return CODEX.version(self._private_environment)

    def check_sandbox(self) -> None:
        """With a broken sandbox every command fails, yet the turn completes and is paid for."""
        ended, output = CODEX.ask(["sandbox", "--", "true"], self._private_environment)
        if not ended.succeeded:
            raise FlyorchError(
                f"Codex's sandbox does not work here: {last_words(output, 200)} "
                "Enable unprivileged user namespaces, or use --backend opencode."
            )

    def command(self, request: Request) -> Command:
        arguments = ["exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"]
        arguments += ["--cd", str(request.workspace), "--model", self.provider.model]
        arguments += _flags(self._model_settings(request) | _permissions(request, []))
        arguments += [word for feature in DISABLED for word in ("--disable", feature)]
        if request.session:
            arguments += ["resume", request.session.id]  # flags are refused after this word
        env = self._private_environment(request.home, request.environment)
        if request.meter:
            env[KEY_VARIABLE] = request.meter.token
        if not self.destination().server:
            env["CODEX_HOME"] = str(users_home())
            users_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        return request.command([CODEX.locate(), *arguments, "-"], env)

    def shell(self, request: Request, argv: Sequence[str], writable: Sequence[Path]) -> Command:
        arguments = ["sandbox", *_flags(_permissions(request, writable)), "--", *argv]
        env = self._private_environment(request.home, request.environment)
        return replace(request.command([CODEX.locate(), *arguments], env), stdin=b"")

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        match field(line, "type"):
            case "thread.started":
                yield SessionNamed(text_field(line, "thread_id"))
            case "item.started" | "item.completed" as kind:
                yield from _item(field(line, "item"), completed=kind == "item.completed")
            case "turn.failed" if OWN_BUDGET_SPENT in text_field(line, "error", "message"):
                yield Capped("tokens")
            case "error":
                yield Erred(text_field(line, "message"))
            case "turn.failed":
                yield Erred(text_field(line, "error", "message"))
            case "turn.completed":
                yield Used(_usage_since(reported, field(line, "usage")))
                yield Finished()

    def _private_environment(self, home: Path, task: Mapping[str, str] | None = None) -> dict[str, str]:
        env = self.provider.environment(home, task or {})
        (home / "codex").mkdir(exist_ok=True)
        return env | {"CODEX_HOME": str(home / "codex")}

    def _model_settings(self, request: Request) -> dict[str, object]:
        settings = dict(self._carried.settings)
        if server := self.destination().server:
            table = {"name": PROVIDER_NAME, "wire_api": "responses", **self._carried.provider_table}
            table |= {"base_url": request.meter.url if request.meter else server.url, "env_key": KEY_VARIABLE}
            return settings | {"model_provider": PROVIDER_NAME, f"model_providers.{PROVIDER_NAME}": table}
        if (tokens := request.limits.get("tokens", float("inf"))) < float("inf"):
            budget = {"enabled": True, "limit_tokens": int(tokens), "reminder_at_remaining_tokens": []}
            settings["features.rollout_budget"] = budget
        return settings


def _permissions(request: Request, writable: Sequence[Path]) -> dict[str, object]:
    """Codex's own modes deny a loopback socket, and any cache outside the workspace, so tests would fail."""
    files = {
        ":root": "read",
        ":tmpdir": "write",
        **dict.fromkeys(map(str, [request.home, *writable]), "write"),
    }
    files[str(request.home / "codex")] = "read"
    if request.instruction is not Instruction.INVESTIGATE:
        files[":workspace_roots"] = "write"
    if (login := users_home() / "auth.json").is_file():
        files[str(login)] = "deny"
    return {
        "sandbox_mode": SANDBOX[request.instruction],  # for a version that does not know the rest
        "default_permissions": PROVIDER_NAME,
        f"permissions.{PROVIDER_NAME}": {
            "filesystem": files,
            "network": {"enabled": True, "allow_local_binding": True},
        },
        "features.network_proxy": not request.network,  # commands then have only a loopback of their own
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
        yield Stepped(text_field(item, "id") or None)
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
        changes = field(item, "changes")
        names = [Path(text_field(c, "path")).name for c in changes] if isinstance(changes, list) else []
        yield entry("tool", " ".join(["edit", *names]), failed=failed)


def _usage_since(reported: Usage, total: object) -> Usage:
    """Codex prints the thread's running total, in which cached tokens are part of the input."""
    cached = count_field(total, "cached_input_tokens")
    fresh = max(0, count_field(total, "input_tokens") - cached)
    output = count_field(total, "output_tokens")
    # A total that has fallen has started again, so all of it is new.
    if fresh >= reported.input and cached >= reported.cached and output >= reported.output:
        fresh, cached, output = fresh - reported.input, cached - reported.cached, output - reported.output
    return Usage(input=fresh, cached=cached, output=output, complete=fresh + cached + output > 0)


def _check_sandbox() -> str | None:
    if not CODEX.is_installed():
        return None
    Codex(NO_LOGIN).check_sandbox()
    return "runs a command"


KIND = BackendKind(
    "Codex",
    Codex,
    checks={"codex": lambda: CODEX.check_tested(Codex(NO_LOGIN).version()), "codex sandbox": _check_sandbox},
)

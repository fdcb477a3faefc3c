"""The backends by the names that `--backend` takes: those built in, and plug-ins."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from flyorch.agents import acp, claude, codex, command, opencode, stand_ins
from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.causes import PROVIDERS_CAUSES
from flyorch.agents.destination import Destination
from flyorch.agents.events import Entry, Erred, Event, Finished, SessionNamed, Stepped, StreamCut, Used
from flyorch.agents.home import login_from
from flyorch.agents.provider import Provider
from flyorch.errors import Caution, FlyorchError
from flyorch.instructions import BestPolicy
from flyorch.journal.budget import Prices, Usage
from flyorch.journal.records import BackendInfo
from flyorch.plug_ins import blaming, load_plug_in, with_plug_ins
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import paths_named
from flyorch.text import one_line

ENTRY_POINTS = "flyorch.backends"
PLUG_IN_CAUSES = (None, "agent_error", *PROVIDERS_CAUSES)
LOCAL = "local"
BUILT_IN = {
    "opencode": opencode.KIND,
    "codex": codex.KIND,
    "claude": claude.KIND,
    "command": command.KIND,
    "acp": acp.KIND,
    LOCAL: stand_ins.LOCAL_KIND,
    "simulated": stand_ins.SIMULATED_KIND,
}


def backend_names() -> list[str]:
    return with_plug_ins(BUILT_IN, ENTRY_POINTS)


def describe_default_agent() -> str:
    agents = [name for name, kind in BUILT_IN.items() if kind.program]
    installed = ", ".join(name for name in agents if shutil.which(str(BUILT_IN[name].program)))
    found = f"Installed here: {installed}" if installed else f"None of {', '.join(agents)} is installed"
    return (
        f"No agent is named, so `{LOCAL}` works on the task. It is no language model, but a search for small "
        f"repairs in Python. {found}. Name one with --backend and --model, or in the task file."
    )


def stand_in_named(name: str) -> str | None:
    """Describe the agent if it is no language model. A stored run may name a plug-in that is gone."""
    return BUILT_IN[name].stands_in_as if name in BUILT_IN else None


def best_policy_against(name: str, model: str | None) -> BestPolicy | None:
    find = BUILT_IN[name].best_policy if name in BUILT_IN else None
    return find(model or "") if find else None


def backend_kind(name: str) -> BackendKind:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if (kind := load_plug_in(ENTRY_POINTS, name, BackendKind)) is None:
        raise FlyorchError(
            f"There is no backend called {one_line(name)!r}. "
            f"Install that plug-in, or choose one of {', '.join(backend_names())}."
        )
    return replace(kind, create=partial(_CheckedBackend, name, kind))


def create_backend(
    name: str,
    model: str | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    agent_command: str | None = None,
    project: Path | None = None,
    may_be_sandboxed: bool = True,
) -> Backend:
    kind = backend_kind(name)
    if kind.needs_command and not agent_command:
        raise FlyorchError(f"The {name} backend runs a program of your choice. Name it with --agent-command.")
    if agent_command and not kind.needs_command:
        raise FlyorchError(f"--agent-command goes with {_flags_for(lambda other: other.needs_command)}.")
    has_no_server = kind.model == "none" or kind.stands_in_as is not None
    if (model and kind.model == "none") or (has_no_server and (base_url or api_key_env)):
        others = _flags_for(lambda other: other.model == "required")
        raise FlyorchError(
            f"The {name} backend has no model. Add {others} to use --model, --base-url or --api-key-env."
        )
    if kind.model == "required" and not model:
        raise FlyorchError(f"The {name} backend never picks a model for you. Name one with --model.")
    flags = (model or "", base_url, api_key_env, agent_command or "")
    return kind.create(Provider(*flags, project, may_be_sandboxed=may_be_sandboxed))


def _flags_for(is_wanted: Callable[[BackendKind], bool]) -> str:
    return " or ".join(f"--backend {name}" for name, kind in BUILT_IN.items() if is_wanted(kind))


def check_backend(backend: Backend, prices: Prices | None = None) -> BackendInfo:
    """Return what a run records of its agent."""
    info, destination = backend.check(), backend.destination()
    is_metered = bool(destination and destination.server)
    return info.model_copy(update={"metered": is_metered, "price_source": _price_source(backend, prices)})


def outlook(backend: Backend, prices: Prices | None = None) -> list[str]:
    """List what the user must be told before the first call."""
    destination, source = backend.destination(), _price_source(backend, prices)
    sentences = destination.describe() if destination else []
    return [*sentences, f"Costs come from {source}."] if source else sentences


def _price_source(backend: Backend, prices: Prices | None) -> str | None:
    if (destination := backend.destination()) is None:
        return None
    source = destination.pricing(prices).source
    may_report = source and not prices and not destination.server
    return f"the agent's reports, or else {source}" if may_report else source


def backend_checks(name: str) -> Mapping[str, Callable[[], str | None]]:
    """Return `doctor`'s checks by title. A plug-in gets at least one, even if it is broken."""
    if name in BUILT_IN:
        return BUILT_IN[name].checks

    def start() -> str:
        kind = backend_kind(name)
        return kind.description if kind.model == "required" else create_backend(name).check().label

    def blamed(check: Callable[[], str | None]) -> str | None:
        with blaming(name, "a check"):
            found = check()
            return found and one_line(found)

    try:
        with blaming(name, "checks"):
            own = {title: partial(blamed, check) for title, check in backend_kind(name).checks.items()}
    except (FlyorchError, Caution):
        own = {}
    return {name: partial(blamed, start), **own}


class _CheckedBackend(Backend):
    """This holds a plug-in to the protocol, so that its mistakes pause a run instead of crashing it."""

    def __init__(self, name: str, kind: BackendKind, provider: Provider) -> None:
        self._name, self._kind, self._provider = name, kind, provider
        self._named: list[str] = []
        with blaming(name, "create"):
            self._backend = kind.create(provider)
            self.secret = self._backend.secret or provider.key

    def check(self) -> BackendInfo:
        self._provider.check_key()
        with blaming(self._name, "check"):
            # Reports go by the name, so no plug-in may pass for another backend.
            return self._backend.check().model_copy(update={"name": self._name})

    def destination(self) -> Destination | None:
        if self._kind.model == "none":
            return None
        with blaming(self._name, "its login"):
            paths = [Path(path).expanduser() for path in self._kind.login_paths]
            login = login_from(os.environ, list(map(re.escape, self._kind.login_variables)), paths=paths)
        address = f"whichever server the plug-in {self._name} chooses"
        unknown = Destination(self._provider.model, address, "by its own settings", login=login)
        return self._provider.destination or unknown

    def command(self, request: Request) -> Command:
        with blaming(self._name, "command"):
            if meter := request.meter:  # so that it need know nothing of the meter
                provider = replace(self._provider, base_url=meter.url_with_token, token=meter.token)
                self._backend = self._kind.create(provider)
                self._backend.check()
            command = self._backend.command(request)
            session = request.session.id if request.session else "\0"
            self._named = [word for word in command.argv if session not in word]  # the agent chose that one
            return replace(command, argv=list(command.argv), env=dict(command.env))

    def paths_needed(self, command: Command) -> Iterable[Path]:
        return paths_named([*command.argv[:1], *self._named])

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        # Raising here would leave the call open, and `reconcile` would then fail on the same line.
        try:
            with blaming(self._name, "parse"):
                events = [_checked_event(event) for event in self._backend.parse(line, reported)]
        except (FlyorchError, Caution) as error:
            events = [Erred(str(error), cause="plug_in")]
        return iter(events)

    def logged_errors(self, stderr: str) -> list[str]:
        try:
            with blaming(self._name, "logged_errors"):
                return [one_line(message, 400) for message in self._backend.logged_errors(stderr)]
        except (FlyorchError, Caution) as error:
            return [str(error)]


def _checked_event(event: Event) -> Event:
    match event:
        case Entry() | SessionNamed(str()) | Stepped(str() | None) | Used(Usage()) | StreamCut() | Finished():
            return event
        case Erred(str(), cause) if cause in PLUG_IN_CAUSES:
            return event
    raise TypeError(f"{event!r} is not a valid event")

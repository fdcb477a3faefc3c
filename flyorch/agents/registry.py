"""The backends by the names that `--backend` takes: those built in, and plug-ins."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib import metadata

from flyorch.agents import codex, opencode
from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.events import Entry, Erred, Event, Finished, SessionNamed, Stepped, StreamCut, Used
from flyorch.agents.local import backend as local
from flyorch.agents.provider import Provider
from flyorch.errors import Caution, FlyorchError
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.text import one_line

ENTRY_POINTS = "flyorch.backends"
PLUG_IN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # it becomes part of a folder's name
PLUG_IN_CAUSES = (None, "agent_error", "login", "rate_limit", "session_lost", "unknown_model", "unreachable")
LOCAL = "local"
"""The default, and the only backend that is known to give the same answers twice."""
BUILT_IN = {"opencode": opencode.KIND, "codex": codex.KIND, LOCAL: local.KIND}


@cache
def _plug_ins() -> dict[str, metadata.EntryPoint]:
    points = metadata.entry_points(group=ENTRY_POINTS)
    return {p.name: p for p in points if p.name not in BUILT_IN and PLUG_IN_NAME.fullmatch(p.name)}


def backend_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins())]


def backend_kind(name: str) -> BackendKind:
    """A plug-in is imported only when it is asked for, so a broken one stops nothing else."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if (point := _plug_ins().get(name)) is None:
        raise FlyorchError(
            f"There is no backend called {one_line(name)!r}. "
            f"Install that plug-in, or choose one of {', '.join(backend_names())}."
        )
    with _blaming(name, "its import"):
        kind = point.load()
    if not isinstance(kind, BackendKind):
        raise FlyorchError(f"The plug-in {name} points at {point.value}. Point it at a BackendKind.")
    return replace(kind, create=partial(_CheckedBackend, name, kind))


def create_backend(
    name: str, model: str | None = None, base_url: str | None = None, api_key_env: str | None = None
) -> Backend:
    kind = backend_kind(name)
    if kind.model == "none" and (model or base_url or api_key_env):
        others = [f"--backend {other}" for other in BUILT_IN if BUILT_IN[other].model != "none"]
        raise FlyorchError(
            f"The {name} backend has no model. "
            f"Add {' or '.join(others)} to use --model, --base-url or --api-key-env."
        )
    if kind.model == "required" and not model:
        raise FlyorchError(f"The {name} backend never picks a model for you. Name one with --model.")
    return kind.create(Provider(model or "", base_url, api_key_env))


def reports_cost(name: str, base_url: str | None) -> bool:
    when = backend_kind(name).reports_cost
    return when == "always" or (when == "without_base_url" and not base_url)


def backend_checks(name: str) -> Mapping[str, Callable[[], str | None]]:
    """What `doctor` reports, by title. A plug-in gets at least one line, even if it is broken."""
    if name in BUILT_IN:
        return BUILT_IN[name].checks

    def start() -> str:
        kind = backend_kind(name)
        return kind.description if kind.model == "required" else create_backend(name).check().label

    def blamed(check: Callable[[], str | None]) -> str | None:
        with _blaming(name, "a check"):
            found = check()
            return found and one_line(found)

    try:
        with _blaming(name, "checks"):
            own = {title: partial(blamed, check) for title, check in backend_kind(name).checks.items()}
    except FlyorchError:
        own = {}
    return {name: partial(blamed, start), **own}


@contextmanager
def _blaming(name: str, step: str) -> Iterator[None]:
    try:
        yield
    except (FlyorchError, Caution):
        raise
    except (Exception, SystemExit) as error:
        raise FlyorchError(
            f"The plug-in {name} failed in {step} ({one_line(repr(error))}). Repair it or install it again."
        ) from error


class _CheckedBackend(Backend):
    """Holds a plug-in to the protocol, so that its mistakes pause a run instead of crashing it."""

    def __init__(self, name: str, kind: BackendKind, provider: Provider) -> None:
        self._name, self._provider = name, provider
        with _blaming(name, "create"):
            self._backend = kind.create(provider)
            self.secret = self._backend.secret or provider.key

    def check(self) -> BackendInfo:
        self._provider.check_key()
        with _blaming(self._name, "check"):
            # Reports go by the name, so no plug-in may pass for another backend.
            return self._backend.check().model_copy(update={"name": self._name})

    def command(self, request: Request) -> Command:
        with _blaming(self._name, "command"):
            command = self._backend.command(request)
            return replace(command, argv=list(command.argv), env=dict(command.env))

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        # Raising here would leave the call open, and `reconcile` would then fail on the same line.
        try:
            with _blaming(self._name, "parse"):
                events = [_checked_event(event) for event in self._backend.parse(line, reported)]
        except (FlyorchError, Caution) as error:
            events = [Erred(str(error), cause="plug_in")]
        return iter(events)

    def logged_errors(self, stderr: str) -> list[str]:
        try:
            with _blaming(self._name, "logged_errors"):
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

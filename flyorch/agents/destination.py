"""Where an agent sends the user's code, whether the meter is on the way, and how that is told to the user."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import InitVar, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flyorch.agents import events
from flyorch.agents.login import Login
from flyorch.agents.route import Route, route_to
from flyorch.errors import FlyorchError
from flyorch.privacy.secret_sources import words_of
from flyorch.text import one_line

SHORTEST_KEY = 8  # anything shorter is a placeholder, and replacing it would garble ordinary words
METERED = "Its requests go through flyorch's meter, so a cap can be passed by at most one request."
UNMETERED = "Its requests do not go through flyorch's meter"
ROUTING_WORDS = re.compile(
    "account|auth|authorization|bearer|cert|certificate|credentials?|deployment|domain|endpoint|fetch|gateway"
    "|headers?|host|hostname|key|location|oauth|password|port|profile|project|proxy|query|region|resource"
    "|secret|socket|tenant|token|uri|urls?|(api|base)(base|key|url)"
)


@dataclass(frozen=True)
class Server:
    """The meter can stand in for a server whose address and key are known."""

    url: str
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """These are added to each request, as `query` is. The agent sees none of them."""
    query: Mapping[str, str] = field(default_factory=dict)
    variables: InitVar[Mapping[str, str] | None] = None
    """The agent would take its proxy and its certificates from these."""
    route: Route = field(init=False)

    def __post_init__(self, variables: Mapping[str, str] | None) -> None:
        if not is_plain_url(self.url):
            raise FlyorchError(
                f"The server's address, {shown(self.url)}, must look like https://HOST/v1, with no password "
                "or query. Correct it in the agent's configuration, or give --base-url."
            )
        if not all(text.isascii() and text.isprintable() for text in (*self.secrets, *self.headers)):
            raise FlyorchError("The API key has a line break or a letter that is not ASCII. Set it again.")
        object.__setattr__(self, "route", route_to(self.url, os.environ if variables is None else variables))

    @property
    def secrets(self) -> list[str]:
        return [
            secret
            for secret in (self.key, *(one.removeprefix("Bearer ") for one in self.headers.values()))
            if secret
        ]

    def without_key(self, text: str, token: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, token) if len(secret) >= SHORTEST_KEY else text
        return text


@dataclass(frozen=True)
class Access:
    """How the agent reaches the meter during one call."""

    url: str
    """It has the path of the server's own address."""
    token: str

    @property
    def url_with_token(self) -> str:
        """For an agent that may send no key."""
        parts = urlsplit(self.url)
        return parts._replace(path=f"/{self.token}{parts.path}").geturl()


@dataclass(frozen=True)
class Destination:
    model: str
    address: str
    source: str
    """Where the address comes from."""
    server: Server | None = None
    overshoot: str = "so a cap holds only as far as the agent reports its usage"
    """What follows from there being no `server`."""
    login: Login = field(default_factory=Login)
    reports_usage: bool = True
    """This is false where neither the meter nor the agent can say what a call has used."""

    def describe(self) -> list[str]:
        caps = METERED if self.server else f"{UNMETERED}, {self.overshoot}."
        return [f"Prompts and code go to {shown(self.address)} ({one_line(self.source, 300)}).", caps]


def is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return well_formed and "@" not in parts.netloc and not re.search(r"[\s?#{}]", url)


def shown(address: str) -> str:
    """Without a password or a query, either of which may be a secret."""
    return one_line(re.sub(r"(?<=://).*@|\?.*", "", address))


def without_version(url: str) -> str:
    """Anthropic's and Google's clients add the version themselves."""
    return re.sub(r"/v1(beta)?$", "", url.rstrip("/"))


def read_settings(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """One of an agent's own files. To pass over a broken one could send the code to the wrong server."""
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


def table_in(settings: object, *path: str) -> dict[str, Any]:
    found = events.field(settings, *path)
    return dict(found) if isinstance(found, dict) else {}


def not_understood(name: str, place: object) -> FlyorchError:
    return FlyorchError(
        f"flyorch does not know what {one_line(name, 80)} in {place} does to where your code and keys go. "
        "Remove it, or name the server with --base-url."
    )


def require_understood(table: Mapping[str, Any], known: Collection[str], place: object) -> None:
    """Refuse an unknown setting that holds an address, or whose name speaks of routing or logging in."""
    for name in sorted(table.keys() - known):
        if "://" in str(table[name]) or any(map(ROUTING_WORDS.fullmatch, words_of(name))):
            raise not_understood(name, place)


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """A later layer wins, key by key."""
    result: dict[str, Any] = {}
    for key, value in (pair for layer in layers for pair in layer.items()):
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result

"""Where an agent sends the user's code, by which proxy, and whether the meter is on the way."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from flyorch.agents.home import Login
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Prices
from flyorch.text import one_line

if TYPE_CHECKING:
    from flyorch.agents.meter.pricing import Pricing

SHORTEST_KEY = 8  # anything shorter is a placeholder, and replacing it would garble ordinary words
METERED = "Its requests go through flyorch's meter, so a cap can be passed by at most one request."
UNMETERED = "Its requests do not go through flyorch's meter"
AUTHORITIES = (
    "CODEX_CA_CERTIFICATE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
)
IDENTITY = ("CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE")
ROUTE_VARIABLES = "|".join(["(?i:(HTTPS?|ALL|NO)_PROXY)", *AUTHORITIES])
PROXY_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5"}


@dataclass(frozen=True)
class Server:
    """The meter can stand in for a server whose address and key are known."""

    url: str
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """These are added to each request, as `query` is. The agent sees none of them."""
    query: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)
    """The agent would take its proxy and its certificates from these."""
    proxy: str | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not is_plain_url(self.url):
            raise FlyorchError(
                f"The server's address, {shown(self.url)}, must look like https://HOST/v1, with no password "
                "or query. Correct it in the agent's configuration, or give --base-url."
            )
        if not all(text.isascii() and text.isprintable() for text in (*self.secrets, *self.headers)):
            raise FlyorchError("The API key has a line break or a letter that is not ASCII. Set it again.")
        for name in IDENTITY[:2]:
            if self.variables.get(name) and not Path(self.variables[name]).is_file():
                raise FlyorchError(f"{name} does not name a file. Correct it, or unset it.")
        object.__setattr__(self, "proxy", _proxy_to(self.url, self.variables))

    @property
    def secrets(self) -> list[str]:
        values = (value.removeprefix("Bearer ") for value in self.headers.values())
        return list(filter(None, [self.key, *values]))

    def without_key(self, text: str, token: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, token) if len(secret) >= SHORTEST_KEY else text
        return text


@dataclass(frozen=True)
class Access:
    """The agent reaches the meter with these during one call."""

    url: str
    """This has the same path as the server's own address."""
    token: str

    @property
    def url_with_token(self) -> str:
        """Return an address that also serves an agent that sends no key."""
        parts = urlsplit(self.url)
        return parts._replace(path=f"/{self.token}{parts.path}").geturl()


@dataclass(frozen=True)
class Destination:
    model: str
    address: str
    source: str
    """This says where the address comes from."""
    server: Server | None = None
    overshoot: str = "so a cap holds only as far as the agent reports its usage"
    """This tells the user how far a cap holds when there is no `server` to meter."""
    login: Login = field(default_factory=Login)
    reports_usage: bool = True
    """This is false where neither the meter nor the agent can say what a call has used."""
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The agent keeps these settings of the user's, such as its model's effort, and these variables."""
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)

    def pricing(self, given: Prices | None = None) -> "Pricing":
        from flyorch.agents.meter.pricing import Pricing  # slow to load, and the local agent needs none

        return Pricing(self.model, self.address if self.server else None, given)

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
    """Return an address without its password and its query, either of which may be a secret."""
    return one_line(re.sub(r"(?<=://).*@|\?.*", "", address))


def without_version(url: str) -> str:
    """Drop the version from an address, as Anthropic's and Google's clients add it themselves."""
    return re.sub(r"/v1(beta)?$", "", url.rstrip("/"))


def _proxy_to(url: str, variables: Mapping[str, str]) -> str | None:
    server = urlsplit(url)
    names = [one for name in (f"{server.scheme}_proxy", "all_proxy") for one in (name, name.upper())]
    name = next(filter(variables.get, names), None)
    exempt = f"localhost,127.0.0.0/8,::1,{variables.get('no_proxy') or variables.get('NO_PROXY', '')}"
    host, port = server.hostname or "", server.port or (443 if server.scheme == "https" else 80)
    if name is None or any(_covers(entry, host, port) for entry in re.findall(r"[^\s,]+", exempt.lower())):
        return None
    scheme, _, rest = variables[name].strip().rpartition("://")
    with suppress(KeyError, ValueError):
        proxy = urlsplit(f"{PROXY_SCHEMES[scheme.lower() or 'http']}://{rest}")
        if proxy.hostname and proxy.port != 0 and re.fullmatch(r"[!-~]+", rest):
            return proxy.geturl()
    raise FlyorchError(
        f"{name} names a proxy that the meter cannot use. "
        "Write it as http://HOST:PORT, https://HOST:PORT or socks5://HOST:PORT, or unset it."
    )


def _covers(entry: str, host: str, port: int) -> bool:
    """Say whether an entry of NO_PROXY, which is a domain, an address or a range, exempts this server."""
    name = entry if entry.count(":") > 1 and "]" not in entry else entry.removesuffix(f":{port}")
    with suppress(ValueError):
        return ip_address(host) in ip_network(re.sub(r"[\[\]]", "", name), strict=False)
    return name == "*" or f".{host}".endswith(f".{name.lstrip('*.')}")

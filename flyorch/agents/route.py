"""Works out the proxy and the certificates with which an agent would reach its server."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from flyorch.errors import FlyorchError

AUTHORITIES = (
    "CODEX_CA_CERTIFICATE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
)
IDENTITY = ("CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE")
VARIABLES = "|".join(["(?i:(HTTPS?|ALL|NO)_PROXY)", *AUTHORITIES])
PROXY_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5"}


@dataclass(frozen=True)
class Route:
    proxy: str | None = field(default=None, repr=False)
    authorities: tuple[str, ...] = ()
    """These files and folders hold certificates to trust besides the system's."""
    identity: tuple[str, ...] = field(default=(), repr=False)
    """A client's certificate comes with its key and that key's passphrase, either of which may be empty."""


def route_to(url: str, variables: Mapping[str, str]) -> Route:
    identity = tuple(variables.get(name, "") for name in IDENTITY)
    for name, path in zip(IDENTITY, identity[:2], strict=False):
        if path and not Path(path).is_file():
            raise FlyorchError(f"{name} does not name a file. Correct it, or unset it.")
    authorities = tuple(filter(None, map(variables.get, AUTHORITIES)))
    return Route(_proxy(url, variables), authorities, identity if identity[0] else ())


def _proxy(url: str, variables: Mapping[str, str]) -> str | None:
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

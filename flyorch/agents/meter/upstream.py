"""Makes the connections by which the meter reaches the model's server, on the agent's own route."""

import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx

from flyorch.agents.destination import Server
from flyorch.agents.route import IDENTITY
from flyorch.errors import FlyorchError


def transport_for(server: Server) -> httpx.AsyncHTTPTransport:
    def context(url: str, identity: tuple[str, ...] = ()) -> ssl.SSLContext | None:
        return _trusted(server.route.authorities, identity) if url.startswith("https:") else None

    proxy = server.route.proxy
    return httpx.AsyncHTTPTransport(
        # Left to itself, httpx would load its certificates for each call, even to a server without TLS.
        verify=context(server.url, server.route.identity) or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        proxy=httpx.Proxy(proxy, ssl_context=context(proxy)) if proxy else None,
        trust_env=False,
        limits=httpx.Limits(max_connections=None),
    )


@cache
def _trusted(authorities: tuple[str, ...], identity: tuple[str, ...]) -> ssl.SSLContext:
    """Trust all that the agents trust, since a company's gateway often has a certificate of its own."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    for path in set(authorities):
        with suppress(OSError):  # Node, too, passes over a file that it cannot load
            context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path,)))
    if identity:
        certificate, key, passphrase = identity
        try:
            context.load_cert_chain(certificate, key or None, passphrase)
        except OSError:
            raise FlyorchError(
                f"The client certificate cannot be loaded. Check {', '.join(IDENTITY)}."
            ) from None
    return context

"""The client with which the meter reaches the model's server, through the proxy that the agent would use."""

import os
import ssl
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx

from flyorch.agents.destination import Server

CONNECT_SECONDS = 30
CERTIFICATE_VARIABLES = ("NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE")


def client_for(server: Server) -> httpx.AsyncClient:
    url = server.url
    host = urlsplit(url).hostname or ""
    is_local = host == "localhost"
    with suppress(ValueError):
        is_local = ip_address(host).is_loopback
    extra = tuple(filter(None, map(os.environ.get, CERTIFICATE_VARIABLES)))
    return httpx.AsyncClient(
        verify=_trusted(extra) if url.startswith("https:") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        trust_env=not is_local,
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        limits=httpx.Limits(max_connections=None),
    )


@cache
def _trusted(extra_files: Iterable[str]) -> ssl.SSLContext:
    """All that the agents trust, since a company's gateway often has a certificate of its own."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    for path in extra_files:
        with suppress(OSError):
            context.load_verify_locations(path)
    return context

"""Reads from the user's own Codex configuration where the code goes, with which key, and to what model."""

import io
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from flyorch.agents import settings
from flyorch.agents.destination import ROUTE_VARIABLES, Destination, Server
from flyorch.agents.events import items_field, table_field, text_field
from flyorch.agents.home import AWS, Login, login_from, matching, users_folder
from flyorch.agents.provider import PROVIDER_NAME, Provider
from flyorch.agents.settings import Table, merged, picked, read_settings
from flyorch.errors import FlyorchError
from flyorch.process.toolchains import paths_named

SYSTEM_FOLDER = Path("/etc/codex")
OPENAI_API, CHATGPT = "https://api.openai.com/v1", "https://chatgpt.com/backend-api"
OTHER_BUILT_IN = ("amazon-bedrock", "amazon-bedrock-runtime", "lmstudio", "ollama")
OPENAI = {
    "name": "OpenAI",
    "requires_openai_auth": True,
    "env_http_headers": {"OpenAI-Organization": "OPENAI_ORGANIZATION", "OpenAI-Project": "OPENAI_PROJECT"},
}
OTHER_LOGINS = r"OPENAI_(FEDERATION|IDENTITY|SPIFFE|WORKLOAD)_\w+|CODEX_(?!OSS_)\w*(BASE_URL|URL_OVERRIDE)"
MODEL_KEYS = (
    "model_auto_compact_token_limit",
    "model_catalog_json",
    "model_context_window",
    "model_reasoning_effort",
    "model_reasoning_summary",
    "model_supports_reasoning_summaries",
    "model_verbosity",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
    "service_tier",
)
LOGIN_KEYS = (
    "chatgpt_base_url",
    "forced_chatgpt_workspace_id",
    "forced_login_method",
    "model_provider",
    "openai_base_url",
)
# The rest of a provider's table says how to log in, which is then the meter's job.
WIRE_KEYS = (
    "capabilities",
    "name",
    "query_params",
    "request_max_retries",
    "stream_idle_timeout_ms",
    "stream_max_retries",
    "wire_api",
)
PROVIDER_KEYS = (
    *WIRE_KEYS,
    *("auth", "aws", "base_url", "env_http_headers", "env_key", "env_key_instructions"),
    *("experimental_bearer_token", "http_headers", "model_catalog_url", "requires_openai_auth", "usage_url"),
)
METERS_TABLE = f"model_providers.{PROVIDER_NAME}"
KEY_VARIABLES = "CODEX_(ACCESS_TOKEN|API_KEY)"
KEYRING_CURE = 'Set cli_auth_credentials_store = "file" in its config.toml and run `codex login`'
OVERSHOOT = (
    "so its sub-agents are off and it is told the token cap. That count leaves out cached tokens, and Codex "
    "reports only at the end, so a cap on tokens or cost can be passed by up to one whole turn"
)


def users_home() -> Path:
    return users_folder("CODEX_HOME", ".codex")


def find_destination(provider: Provider) -> Destination:
    managed_file, file = SYSTEM_FOLDER / "managed_config.toml", users_home() / "config.toml"
    managed = read_settings(managed_file, tomllib.loads)
    # An administrator's choice of provider outranks ours, so the meter cannot take its place.
    is_fixed = "model_provider" in managed
    if named := provider.destination:
        if is_fixed:
            raise settings.outranked_by(managed_file)
        return named

    layers = (read_settings(one, tomllib.loads) for one in (SYSTEM_FOLDER / file.name, file))
    config = merged(*layers, managed)
    if profile := text_field(config, "profile"):  # from before profiles had files of their own
        config = merged(config, _table(config, "profiles", profile, file))
    name, env = text_field(config, "model_provider") or "openai", _variables()
    own = table_field(config, "model_providers", name)
    if name not in ("openai", *OTHER_BUILT_IN):
        own = _table(config, "model_providers", name, file)
    settings.require_understood(own, PROVIDER_KEYS, f"[model_providers.{name}] of {file}")
    table = OPENAI | {"base_url": config.get("openai_base_url")} if name == "openai" else own
    if table.get("requires_openai_auth") and (unknown := matching(env, OTHER_LOGINS)):
        raise settings.not_understood(min(unknown), "your environment")
    kept = picked(config, MODEL_KEYS)
    address = text_field(table, "base_url")
    source = f"the provider {name} in {file}" if address else "Codex's default"

    may_meter = name not in OTHER_BUILT_IN and not is_fixed
    if may_meter and (server := _server(address or OPENAI_API, table, config, env)):
        wire = picked(table, WIRE_KEYS)
        wire |= {"name": "Azure"} if ".azure." in server.url else {}  # Codex would have told by the address
        return Destination(provider.model, server.url, source, server, settings=kept | {METERS_TABLE: wire})

    kept |= picked(config, LOGIN_KEYS) | ({"model_providers": {name: own}} if own else {})
    if name in OTHER_BUILT_IN:
        local = "" if "bedrock" in name else env.get("CODEX_OSS_BASE_URL")
        address = address or local or f"Codex's own provider {name}"
    login = _own_login(name, table, config, env)
    if login.keyring_cure:
        kept["cli_auth_credentials_store"] = config["cli_auth_credentials_store"]
    where = address or _address_of_login(config), f"{source}, with Codex's login"
    return Destination(provider.model, *where, None, OVERSHOOT, login, settings=kept)


def _variables() -> dict[str, str]:
    """Return the variables as Codex sees them: its .env wins, and so does a proxy named in capitals."""
    from dotenv import dotenv_values

    stored = read_settings(users_home() / ".env", lambda text: dotenv_values(stream=io.StringIO(text)))
    stored = {name: value for name, value in stored.items() if value is not None}
    env = {**os.environ} | matching(stored, "(?i)(?!CODEX_).*")
    return env | {name.lower(): value for name, value in matching(env, "(HTTPS?|ALL|NO)_PROXY").items()}


def _table(config: Table, kind: str, name: str, file: Path) -> dict[str, Any]:
    if not isinstance(table_field(config, kind).get(name), dict):
        raise FlyorchError(f"{file} names {name}, but has no [{kind}.{name}]. Add that, or give --base-url.")
    return table_field(config, kind, name)


def _server(address: str, table: Table, config: Table, env: Mapping[str, str]) -> Server | None:
    """Return the server for the meter to stand in for, or None if only Codex can log in to it."""
    key: str | None = text_field(table, "experimental_bearer_token") or None
    if variable := text_field(table, "env_key"):
        if not (key := env.get(variable, "").strip()):
            raise FlyorchError(f"Codex takes its key from {variable}, which is not set. Export it.")
    elif table.get("requires_openai_auth") and not key and not (key := _stored_key(config, env)):
        return None
    if "auth" in table or "aws" in table:
        return None
    headers = {name: str(value) for name, value in table_field(table, "http_headers").items()}
    named = {
        name: env.get(str(one), "").strip() for name, one in table_field(table, "env_http_headers").items()
    }
    headers |= {name: value for name, value in named.items() if value}
    return Server(address, key, headers, variables=env)


def _stored_key(config: Table, env: Mapping[str, str]) -> str | None:
    if config.get("forced_login_method") == "chatgpt":
        return None
    login = _stored_login(config)
    is_key = login.get("auth_mode", "apikey") == "apikey" and not env.get("CODEX_ACCESS_TOKEN")
    stored = text_field(login, "OPENAI_API_KEY") if is_key else ""
    return env.get("CODEX_API_KEY", "").strip() or stored or None


def _stored_login(config: Table) -> dict[str, Any]:
    is_in_file = config.get("cli_auth_credentials_store", "file") in ("file", "auto")
    return read_settings(users_home() / "auth.json", json.loads) if is_in_file else {}


def _own_login(name: str, table: Table, config: Table, env: Mapping[str, str]) -> Login:
    named = [text_field(table, "env_key"), *map(str, table_field(table, "env_http_headers").values())]
    names = [ROUTE_VARIABLES, r"CODEX_OSS_\w+", *map(re.escape, named)]
    names += [KEY_VARIABLES] if table.get("requires_openai_auth") else []
    helper = [text_field(table, "auth", "command"), *map(str, items_field(table, "auth", "args"))]
    clouds = [AWS] if "bedrock" in name or "aws" in table else []
    login = login_from(env, names, clouds, list(paths_named([*helper, text_field(table, "auth", "cwd")])))
    if not (table.get("requires_openai_auth") or "bedrock" in name):
        return login
    may_use_keyring = config.get("cli_auth_credentials_store") in ("keyring", "auto")
    if may_use_keyring and not (_stored_login(config) or clouds or matching(env, KEY_VARIABLES)):
        return replace(login, is_in_home=True, keyring_cure=KEYRING_CURE)
    return replace(login, file=users_home() / "auth.json")


def _address_of_login(config: Table) -> str:
    subscription = text_field(config, "chatgpt_base_url") or CHATGPT
    return subscription if _stored_login(config).get("tokens") else f"{subscription} or {OPENAI_API}"

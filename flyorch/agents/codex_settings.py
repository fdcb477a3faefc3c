"""Reads from the user's own Codex configuration where the code goes, with which key, and to what model."""

import io
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from flyorch.agents import route
from flyorch.agents.destination import (
    Destination,
    Server,
    merged,
    not_understood,
    read_settings,
    require_understood,
    table_in,
)
from flyorch.agents.events import items_field, text_field
from flyorch.agents.home import users_folder
from flyorch.agents.login import AWS, Login, login_from, matching
from flyorch.agents.provider import Provider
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
KEYRING_CURE = 'Set cli_auth_credentials_store = "file" in its config.toml and run `codex login`'
OVERSHOOT = (
    "so its sub-agents are off and it is told the token cap. That count leaves out cached tokens, and Codex "
    "reports only at the end, so a cap on tokens or cost can be passed by up to one whole turn"
)


@dataclass(frozen=True)
class Carried:
    destination: Destination
    settings: Mapping[str, Any] = field(default_factory=dict)
    provider_table: Mapping[str, Any] = field(default_factory=dict)
    """These settings go to the provider that stands for the meter."""


def users_home() -> Path:
    return users_folder("CODEX_HOME", ".codex")


def carry_over(provider: Provider) -> Carried:
    managed_file, file = SYSTEM_FOLDER / "managed_config.toml", users_home() / "config.toml"
    managed = read_settings(managed_file, tomllib.loads)
    # An administrator's choice of provider outranks ours, so the meter cannot take its place.
    is_fixed = "model_provider" in managed
    if named := provider.destination:
        if is_fixed:
            raise FlyorchError(
                f"{managed_file} sets Codex's provider, which outranks --base-url. Leave that out."
            )
        return Carried(named)

    config = merged(
        *(read_settings(one, tomllib.loads) for one in (SYSTEM_FOLDER / file.name, file)), managed
    )
    if profile := text_field(config, "profile"):  # from before profiles had files of their own
        config = merged(config, _table(config, "profiles", profile, file))
    name, env = text_field(config, "model_provider") or "openai", _variables()
    is_built_in = name in ("openai", *OTHER_BUILT_IN)
    own = (
        table_in(config, "model_providers", name)
        if is_built_in
        else _table(config, "model_providers", name, file)
    )
    require_understood(own, PROVIDER_KEYS, f"[model_providers.{name}] of {file}")
    table = OPENAI | {"base_url": config.get("openai_base_url")} if name == "openai" else own
    if table.get("requires_openai_auth") and (unknown := matching(env, OTHER_LOGINS)):
        raise not_understood(min(unknown), "your environment")
    settings = {key: config[key] for key in MODEL_KEYS if key in config}
    address = text_field(table, "base_url")
    source = f"the provider {name} in {file}" if address else "Codex's default"

    may_meter = name not in OTHER_BUILT_IN and not is_fixed
    if may_meter and (server := _server(address or OPENAI_API, table, config, env)):
        wire = {key: table[key] for key in WIRE_KEYS if key in table}
        wire |= {"name": "Azure"} if ".azure." in server.url else {}  # Codex would have told by the address
        return Carried(Destination(provider.model, server.url, source, server), settings, wire)

    settings |= {key: config[key] for key in LOGIN_KEYS if key in config}
    settings |= {"model_providers": {name: own}} if own else {}
    if name in OTHER_BUILT_IN:
        local = "" if "bedrock" in name else env.get("CODEX_OSS_BASE_URL")
        address = address or local or f"Codex's own provider {name}"
    login = _own_login(name, table, config, env)
    if login.keyring_cure:
        settings["cli_auth_credentials_store"] = config["cli_auth_credentials_store"]
    where = address or _address_of_login(config), f"{source}, with Codex's login"
    return Carried(Destination(provider.model, *where, None, OVERSHOOT, login), settings)


def _variables() -> dict[str, str]:
    """Return the variables as Codex sees them: its .env wins, and so does a proxy named in capitals."""
    from dotenv import dotenv_values

    stored = read_settings(users_home() / ".env", lambda text: dotenv_values(stream=io.StringIO(text)))
    env = {**os.environ} | {
        name: value
        for name, value in stored.items()
        if value is not None and not name.upper().startswith("CODEX_")
    }
    return env | {name.lower(): value for name, value in matching(env, "(HTTPS?|ALL|NO)_PROXY").items()}


def _table(config: Mapping[str, Any], kind: str, name: str, file: Path) -> dict[str, Any]:
    if not isinstance(table_in(config, kind).get(name), dict):
        raise FlyorchError(f"{file} names {name}, but has no [{kind}.{name}]. Add that, or give --base-url.")
    return table_in(config, kind, name)


def _server(
    address: str, table: Mapping[str, Any], config: Mapping[str, Any], env: Mapping[str, str]
) -> Server | None:
    """Return None where only Codex can log in."""
    key: str | None = text_field(table, "experimental_bearer_token") or None
    if variable := text_field(table, "env_key"):
        if not (key := env.get(variable, "").strip()):
            raise FlyorchError(
                f"Codex's provider takes its key from {variable}, which is not set. Export it."
            )
    elif table.get("requires_openai_auth") and not key and not (key := _stored_key(config, env)):
        return None
    if "auth" in table or "aws" in table:
        return None
    headers = {name: str(value) for name, value in table_in(table, "http_headers").items()}
    named = {name: env.get(str(one), "").strip() for name, one in table_in(table, "env_http_headers").items()}
    return Server(
        address, key, headers | {name: value for name, value in named.items() if value}, variables=env
    )


def _stored_key(config: Mapping[str, Any], env: Mapping[str, str]) -> str | None:
    if config.get("forced_login_method") == "chatgpt":
        return None
    login = _stored_login(config)
    is_key = login.get("auth_mode", "apikey") == "apikey" and not env.get("CODEX_ACCESS_TOKEN")
    stored = text_field(login, "OPENAI_API_KEY") if is_key else ""
    return env.get("CODEX_API_KEY", "").strip() or stored or None


def _stored_login(config: Mapping[str, Any]) -> dict[str, Any]:
    is_in_file = config.get("cli_auth_credentials_store", "file") in ("file", "auto")
    return read_settings(users_home() / "auth.json", json.loads) if is_in_file else {}


def _own_login(
    name: str, table: Mapping[str, Any], config: Mapping[str, Any], env: Mapping[str, str]
) -> Login:
    named = [text_field(table, "env_key"), *map(str, table_in(table, "env_http_headers").values())]
    names = [route.VARIABLES, r"CODEX_OSS_\w+", *map(re.escape, named)]
    names += ["CODEX_(ACCESS_TOKEN|API_KEY)"] if table.get("requires_openai_auth") else []
    helper = [text_field(table, "auth", "command"), *map(str, items_field(table, "auth", "args"))]
    clouds = [AWS] if "bedrock" in name or "aws" in table else []
    login = login_from(env, names, clouds, list(paths_named([*helper, text_field(table, "auth", "cwd")])))
    if not (table.get("requires_openai_auth") or "bedrock" in name):
        return login
    is_in_keyring = config.get("cli_auth_credentials_store") in ("keyring", "auto") and not _stored_login(
        config
    )
    if is_in_keyring and not clouds and not matching(env, "CODEX_(ACCESS_TOKEN|API_KEY)"):
        return replace(login, is_in_home=True, keyring_cure=KEYRING_CURE)
    return replace(login, file=users_home() / "auth.json")


def _address_of_login(config: Mapping[str, Any]) -> str:
    subscription = text_field(config, "chatgpt_base_url") or CHATGPT
    return subscription if _stored_login(config).get("tokens") else f"{subscription} or {OPENAI_API}"

"""Reads from the user's own Codex configuration where the code goes, with which key, and to what model."""

import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flyorch.agents.destination import Destination, Server, merged, read_settings
from flyorch.agents.events import text_field
from flyorch.agents.provider import users_folder
from flyorch.errors import FlyorchError

SYSTEM_FOLDER = Path("/etc/codex")
OPENAI_API, CHATGPT = "https://api.openai.com/v1", "https://chatgpt.com/backend-api"
OTHER_BUILT_IN = ("amazon-bedrock", "lmstudio", "ollama")
MODEL_KEYS = (
    "model_auto_compact_token_limit",
    "model_catalog_json",
    "model_context_window",
    "model_reasoning_effort",
    "model_reasoning_summary",
    "model_supports_reasoning_summaries",
    "model_verbosity",
    "service_tier",
)
LOGIN_KEYS = (
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "forced_chatgpt_workspace_id",
    "forced_login_method",
    "model_provider",
    "openai_base_url",
)
# The rest of a provider's table says how to log in, which is then the meter's job.
WIRE_KEYS = (
    "name",
    "query_params",
    "request_max_retries",
    "stream_idle_timeout_ms",
    "stream_max_retries",
    "wire_api",
)
OVERSHOOT = (
    "so its sub-agents are off and it is told the token cap. That count leaves out cached tokens, and Codex "
    "reports only at the end, so a cap on tokens or cost can be passed by up to one whole turn"
)


@dataclass(frozen=True)
class Carried:
    destination: Destination
    settings: Mapping[str, Any] = field(default_factory=dict)
    provider_table: Mapping[str, Any] = field(default_factory=dict)
    """For the provider that stands for the meter."""


def users_home() -> Path:
    return users_folder("CODEX_HOME", ".codex")


def carry_over(model: str) -> Carried:
    file = users_home() / "config.toml"
    files = (SYSTEM_FOLDER / "config.toml", file, SYSTEM_FOLDER / "managed_config.toml")
    layers = [read_settings(path, tomllib.loads) for path in files]
    config = merged(*layers)
    if profile := text_field(config, "profile"):  # from before profiles had files of their own
        config = merged(config, _table(config, "profiles", profile, file))
    name = text_field(config, "model_provider") or "openai"
    settings = {key: config[key] for key in MODEL_KEYS if key in config}
    if name == "openai":
        table = {"name": "OpenAI", "base_url": config.get("openai_base_url"), "requires_openai_auth": True}
    else:
        table = {} if name in OTHER_BUILT_IN else _table(config, "model_providers", name, file)
    address = text_field(table, "base_url")
    source = f"the provider {name} in {file}" if address else "Codex's default"

    # An administrator's choice of provider outranks ours, so the meter cannot take its place.
    may_meter = table and "model_provider" not in layers[-1]
    if may_meter and (server := _server(address or OPENAI_API, table, config)):
        wire = {key: table[key] for key in WIRE_KEYS if key in table}
        wire |= {"name": "Azure"} if ".azure." in server.url else {}  # Codex would have told by the address
        return Carried(Destination(model, server.url, source, server), settings, wire)

    settings |= {key: config[key] for key in LOGIN_KEYS if key in config}
    if name != "openai" and name in config.get("model_providers", ()):
        settings["model_providers"] = {name: config["model_providers"][name]}
    address = address or (_address_of_login(config) if table else f"Codex's own provider {name}")
    return Carried(Destination(model, address, f"{source}, with Codex's login", None, OVERSHOOT), settings)


def _table(config: Mapping[str, Any], kind: str, name: str, file: Path) -> dict[str, Any]:
    tables = config.get(kind)
    if not (isinstance(tables, dict) and isinstance(tables.get(name), dict)):
        raise FlyorchError(f"{file} names {name}, but has no [{kind}.{name}]. Add that, or give --base-url.")
    return dict(tables[name])


def _server(address: str, table: Mapping[str, Any], config: Mapping[str, Any]) -> Server | None:
    """None where only Codex can log in."""
    key: str | None = text_field(table, "experimental_bearer_token") or None
    if variable := text_field(table, "env_key"):
        if not (key := os.environ.get(variable, "").strip()):
            raise FlyorchError(
                f"Codex's provider takes its key from {variable}, which is not set. Export it."
            )
    elif table.get("requires_openai_auth") and not key and not (key := _stored_key(config)):
        return None
    if "auth" in table or "aws" in table:
        return None
    headers = {name: str(value) for name, value in table.get("http_headers", {}).items()}
    named = table.get("env_http_headers", {}).items()
    return Server(
        address, key, headers | {name: os.environ[one] for name, one in named if os.environ.get(one)}
    )


def _stored_key(config: Mapping[str, Any]) -> str | None:
    if config.get("forced_login_method") == "chatgpt":
        return None
    login = _login(config)
    is_key = login.get("auth_mode", "apikey") == "apikey"
    stored = text_field(login, "OPENAI_API_KEY") if is_key else ""
    return os.environ.get("CODEX_API_KEY", "").strip() or stored or None


def _login(config: Mapping[str, Any]) -> dict[str, Any]:
    """A keyring is Codex's to read."""
    is_in_file = config.get("cli_auth_credentials_store", "file") == "file"
    return read_settings(users_home() / "auth.json", json.loads) if is_in_file else {}


def _address_of_login(config: Mapping[str, Any]) -> str:
    subscription = text_field(config, "chatgpt_base_url") or CHATGPT
    return subscription if _login(config).get("tokens") else f"{subscription} or {OPENAI_API}"

"""Reads from the user's own OpenCode configuration where the code goes, with which key, and to what model."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import json5

from flyorch.agents.destination import Destination, Server, is_plain_url, merged, read_settings
from flyorch.agents.events import field, text_field
from flyorch.agents.provider import users_folder
from flyorch.errors import FlyorchError
from flyorch.text import one_line

MANAGED_FOLDERS = (Path("/etc/opencode"), Path("/Library/Application Support/opencode"))
FILE_NAMES = ("opencode.json", "opencode.jsonc")
COMPATIBLE = "@ai-sdk/openai-compatible"
# OpenCode's list of providers gives these no address, since their libraries have one.
VENDORS = {
    "openai": {"api": "https://api.openai.com/v1", "env": ["OPENAI_API_KEY"]},
    "anthropic": {"api": "https://api.anthropic.com/v1", "env": ["ANTHROPIC_API_KEY"]},
    "google": {
        "api": "https://generativelanguage.googleapis.com/v1beta",
        "env": ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
    },
}
ADDRESS_VARIABLES = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL"}
# These sign their requests, or fetch their own tokens.
OWN_LOGINS = re.compile(r"bedrock|vertex|copilot|gitlab|cloudflare|sap-ai|^opencode")
AGENT_KEYS = ("options", "reasoningEffort", "temperature", "textVerbosity", "thinking", "top_p", "variant")
OVERSHOOT = (
    "so its sub-agents are off, and a cap can be passed by the request that crosses it and by the next one. "
    "Retries are not counted"
)


@dataclass(frozen=True)
class Carried:
    destination: Destination
    settings: Mapping[str, Any]


def data_home() -> Path:
    return users_folder("XDG_DATA_HOME", ".local/share")


def cache_home() -> Path:
    return users_folder("XDG_CACHE_HOME", ".cache")


def carry_over(model: str, project: Path | None) -> Carried:
    name, _, model_id = model.partition("/")
    layers = {source: layer for source, layer in _layers(project) if layer}
    config = merged(*layers.values())
    if name in config.get("disabled_providers", ()) or name not in config.get("enabled_providers", [name]):
        raise FlyorchError(
            f"Your OpenCode configuration turns the provider {name} off. Choose another --model."
        )
    logins = _logins()
    if any(field(login, "type") == "wellknown" for login in logins.values()):
        remote = "the server that your organisation sets"
        found = Destination(model, remote, "OpenCode's remote configuration", None, OVERSHOOT, _stores())
        return Carried(found, _carried_settings(config, name, _table(config, "provider", name)))

    table, listed = _table(config, "provider", name), VENDORS.get(name) or _listed(name)
    own = text_field(table, "options", "baseURL") or text_field(table, "models", model_id, "provider", "api")
    own = own or text_field(table, "api")
    sources = [source for source, layer in layers.items() if field(layer, "provider", name)]
    address, source = own, f"the provider {name} in {' and '.join(sources)}"
    if not own and (address := os.environ.get(ADDRESS_VARIABLES.get(name, ""), "")):
        source = f"from {ADDRESS_VARIABLES[name]}"
    elif not own:
        address, source = text_field(listed, "api"), "OpenCode's default"

    variables = table.get("env") or listed.get("env") or ()
    key = text_field(table, "options", "apiKey") or text_field(logins, name, "key")
    key = key or next(filter(None, map(os.environ.get, variables)), "")
    is_subscription = field(logins, name, "type") == "oauth"
    is_managed = any(Path(source).parent in MANAGED_FOLDERS for source in sources)  # it outranks our settings
    has_own_login = is_subscription or OWN_LOGINS.search(f"{name} {text_field(table, 'npm')}")
    if has_own_login or is_managed or not is_plain_url(address) or not (key or own):
        address = address if own or (address and not is_subscription) else f"the provider {name}"
        found = Destination(model, address, f"{source}, with OpenCode's login", None, OVERSHOOT, _stores())
        return Carried(found, _carried_settings(config, name, table))

    options = _table(table, "options")
    headers = {header: str(value) for header, value in _table(options, "headers").items()}
    table["options"] = {
        option: value for option, value in options.items() if option not in ("apiKey", "headers")
    }
    server = Server(address, key.strip() or None, headers)
    return Carried(Destination(model, address, source, server), _carried_settings(config, name, table))


def _carried_settings(config: Mapping[str, Any], name: str, table: Mapping[str, Any]) -> dict[str, Any]:
    agent = {key: value for key, value in _table(config, "agent", "build").items() if key in AGENT_KEYS}
    return ({"provider": {name: table}} if table else {}) | ({"agent": {"build": agent}} if agent else {})


def _layers(project: Path | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """In OpenCode's order: a later one wins."""
    own = users_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    files = [own / name for name in ("config.json", *FILE_NAMES)]
    files += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG")]))
    above = (
        [] if project is None or os.environ.get("OPENCODE_DISABLE_PROJECT_CONFIG") else _up_to_git(project)
    )
    folders = [*reversed(above), *(folder / ".opencode" for folder in (*above, Path.home()))]
    folders += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG_DIR")]))
    files += [folder / name for folder in folders for name in FILE_NAMES]
    yield from ((str(file), _read(file)) for file in files)
    yield "OPENCODE_CONFIG_CONTENT", _in_variable("OPENCODE_CONFIG_CONTENT")
    yield from (
        (str(folder / name), _read(folder / name)) for folder in MANAGED_FOLDERS for name in FILE_NAMES
    )


def _up_to_git(project: Path) -> list[Path]:
    folders = [project.resolve(), *project.resolve().parents]
    top = next((count for count, folder in enumerate(folders) if (folder / ".git").exists()), len(folders))
    return folders[: top + 1]


def _read(file: Path) -> dict[str, Any]:
    return read_settings(file, lambda text: _parse(text, file.parent))


def _in_variable(name: str) -> dict[str, Any]:
    try:
        return dict(_parse(os.environ.get(name) or "{}", Path()))
    except (ValueError, TypeError) as error:
        raise FlyorchError(
            f"{name} cannot be read ({one_line(str(error))}). Repair it, or unset it."
        ) from None


def _parse(text: str, folder: Path) -> Any:
    """Only the providers are filled in, since the rest is not used."""

    def fill(found: re.Match[str]) -> str:
        try:
            is_variable = found[1] == "env"
            value = (
                os.environ.get(found[2], "")
                if is_variable
                else (folder / Path(found[2]).expanduser()).read_text()
            )
        except OSError as error:  # a missing file must not pass for missing settings
            raise ValueError(error) from None
        return json.dumps(value.strip())[1:-1]

    settings = json5.loads(text)
    if isinstance(settings, dict) and "provider" in settings:
        providers = json.dumps(settings["provider"], ensure_ascii=False)
        settings["provider"] = json.loads(re.sub(r"\{(env|file):([^}]+)\}", fill, providers))
    return settings


def _logins() -> dict[str, Any]:
    stored = data_home() / "opencode" / "auth.json"
    return _in_variable("OPENCODE_AUTH_CONTENT") or read_settings(stored, json.loads)


def _listed(name: str) -> dict[str, Any]:
    """From the list of providers that OpenCode last fetched."""
    file = Path(os.environ.get("OPENCODE_MODELS_PATH") or cache_home() / "opencode" / "models.json")
    return _table(read_settings(file, json.loads), name)


def _stores() -> list[Path]:
    return [data_home() / "opencode", cache_home() / "opencode"]


def _table(settings: object, *path: str) -> dict[str, Any]:
    found = field(settings, *path)
    return dict(found) if isinstance(found, dict) else {}

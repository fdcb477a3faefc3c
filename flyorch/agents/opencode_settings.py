"""Reads from the user's own OpenCode configuration where the code goes, with which key, and to what model."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import json5

from flyorch.agents import settings
from flyorch.agents.destination import ROUTE_VARIABLES, Destination, Server, is_plain_url
from flyorch.agents.events import field, items_field, table_field, text_field
from flyorch.agents.home import AWS, AZURE, GOOGLE, login_from, users_folder
from flyorch.agents.provider import PROVIDER_NAME, Provider
from flyorch.agents.settings import Table, merged, not_understood, picked, read_settings, require_understood
from flyorch.errors import FlyorchError
from flyorch.privacy.secret_sources import is_secret_name
from flyorch.text import one_line

MANAGED_FOLDERS = (Path("/etc/opencode"), Path("/Library/Application Support/opencode"))
FILE_NAMES = ("opencode.json", "opencode.jsonc")
# These refuse the `max_tokens` that OpenCode sends to a compatible server, so they get OpenAI's own library.
REASONING_MODELS = re.compile(r"o\d+(-|$)|gpt-([5-9]|\d\d(?!-turbo))|codex-")
# Where nothing names an address or a key, these libraries have a default, and variables for both.
LIBRARIES = {
    "@ai-sdk/openai": ("https://api.openai.com/v1", "OPENAI_BASE_URL", ["OPENAI_API_KEY"]),
    "@ai-sdk/anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_BASE_URL", ["ANTHROPIC_API_KEY"]),
    "@ai-sdk/azure": ("https://${AZURE_RESOURCE_NAME}.openai.azure.com/openai", "", ["AZURE_API_KEY"]),
    "@ai-sdk/google": (
        "https://generativelanguage.googleapis.com/v1beta",
        "",
        ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
    ),
}
# OpenCode has these libraries built in. It would download any other, which could send requests anywhere.
BUILT_IN = re.compile(
    "@ai-sdk/(alibaba|anthropic|azure|cerebras|cohere|deepinfra|gateway|google|groq|mistral|openai(-compatible)?"
    "|perplexity|togetherai|vercel|xai)|@openrouter/ai-sdk-provider|venice-ai-sdk-provider"
)
# These sign their requests, or fetch their own tokens.
OWN_LOGINS = re.compile(r"bedrock|vertex|copilot|gitlab|cloudflare|sap-ai|snowflake|cognitive|^opencode")
CLOUDS = {"bedrock": AWS, "vertex": GOOGLE, "azure": AZURE}
OPTIONS = (
    *("apiKey", "baseURL", "headers", "headerTimeout", "project", "queryParams", "resourceName"),
    *("setCacheKey", "useCompletionUrls", "useDeploymentBasedUrls"),
)
OWN_ADDRESSES = ("endpoint", "enterpriseUrl", "instanceUrl")
OWN_OPTIONS = (*OPTIONS, *OWN_ADDRESSES, "account", "location", "profile", "region", "token")
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
AGENT_KEYS = ("options", "reasoningEffort", "temperature", "textVerbosity", "thinking", "top_p", "variant")
OVERSHOOT = (
    "so its sub-agents are off, and a cap can be passed by the request that crosses it and by the next one. "
    "Retries are not counted"
)


def model_list() -> Path:
    """Return the list of providers and models that OpenCode last fetched."""
    cached = users_folder("XDG_CACHE_HOME", ".cache") / "opencode" / "models.json"
    return Path(os.environ.get("OPENCODE_MODELS_PATH") or cached).absolute()


def find_destination(provider: Provider) -> Destination:
    model = provider.model
    if named := provider.destination:
        library = "@ai-sdk/openai" if REASONING_MODELS.match(model) else "@ai-sdk/openai-compatible"
        return replace(named, settings={"provider": {PROVIDER_NAME: {"npm": library, "models": {model: {}}}}})
    if "/" not in model:
        raise FlyorchError(
            f"OpenCode needs --model as PROVIDER/MODEL, not {model!r}. `opencode models` lists them."
        )
    return _configured(model, provider.project)


def _configured(model: str, project: Path | None) -> Destination:
    name, _, model_id = model.partition("/")
    layers = {source: layer for source, layer in _layers(project) if layer}
    config = merged(*layers.values())
    if name in config.get("disabled_providers", ()) or name not in config.get("enabled_providers", [name]):
        raise FlyorchError(f"Your OpenCode settings turn the provider {name} off. Choose another --model.")
    if os.environ.get("OPENCODE_MODELS_URL") and not os.environ.get("OPENCODE_MODELS_PATH"):
        raise not_understood("OPENCODE_MODELS_URL", "your environment")  # that list may name other servers
    sources = [source for source, layer in layers.items() if field(layer, "provider", name)]
    logins, place = _logins(), f"the provider {name} in {' and '.join(sources)}"
    table = table_field(config, "provider", name)
    options, chosen = table_field(table, "options"), table_field(table, "models", model_id)
    listed = table_field(read_settings(model_list(), json.loads), name)
    # OpenCode takes a model's library and address from the configuration only if that lists the model.
    mine = [table_field(chosen, "provider"), table] if model_id in table_field(table, "models") else []
    theirs = [table_field(listed, "models", text_field(chosen, "id") or model_id, "provider"), listed]
    library = _first([*mine, *theirs], "npm") or (f"@ai-sdk/{name}" if f"@ai-sdk/{name}" in LIBRARIES else "")
    default, address_variable, key_variables = LIBRARIES.get(library, ("", "", []))

    own = text_field(options, "baseURL") or _first(mine, "api")
    address, source = own or _first(theirs, "api"), place if own else "OpenCode's default"
    if not address and (address := os.environ.get(address_variable, "")):
        source = f"from {address_variable}"
    resource = _first([options, table_field(logins, name, "metadata")], "resourceName")
    values = {**os.environ} | ({"AZURE_RESOURCE_NAME": resource} if resource else {})
    address = re.sub(r"\$\{(\w+)\}", lambda found: values.get(found[1], found[0]), address or default)

    variables = list(map(str, items_field(table, "env") or items_field(listed, "env")))
    holders = [*(variables if len(variables) == 1 else filter(is_secret_name, variables)), *key_variables]
    key = text_field(options, "apiKey") or text_field(logins, name, "key")
    key = key or next(filter(None, map(os.environ.get, holders)), "")
    remote = [url for url, login in logins.items() if field(login, "type") == "wellknown"]
    is_subscription = field(logins, name, "type") == "oauth"
    is_managed = any(Path(source).parent in MANAGED_FOLDERS for source in sources)  # it outranks our settings
    has_own_login = remote or is_subscription or OWN_LOGINS.search(f"{name} {library}")
    if has_own_login or is_managed or not (key or own) or not (own or is_plain_url(address)):
        require_understood(options, OWN_OPTIONS, place)
        if remote:
            address, source = "the server that your organisation sets", "OpenCode's remote configuration"
        elif named := next(filter(None, (text_field(options, one) for one in OWN_ADDRESSES)), ""):
            address, source = named, place
        elif is_subscription or not is_plain_url(address):
            address = f"the provider {name}" + (f" or {own}" if own else "")
        # In the list that OpenCode has built in, a provider's variables mostly start with its name.
        prefix = re.sub(r"\W", "_", name).upper()
        names = [ROUTE_VARIABLES, address_variable, "OPENCODE_AUTH_CONTENT"]
        names += map(re.escape, [*variables, *holders])
        names += [f"{prefix}_(API_KEY|TOKEN)"] if not listed else []
        clouds = [cloud for word, cloud in CLOUDS.items() if word in f"{name} {library}"]
        login = replace(login_from(os.environ, names, clouds), file=_login_file(), entries=[name, *remote])
        found = Destination(model, address, f"{source}, with OpenCode's login", None, OVERSHOOT, login)
        return replace(found, settings=_kept_settings(config, name, table))

    require_understood(options, OPTIONS, place)
    if library and not BUILT_IN.fullmatch(library):
        raise not_understood(f"the package {library}", place)
    headers = table_field(options, "headers") | table_field(chosen, "headers")
    query = {}
    # Azure's library goes by the host's name, which behind the meter it cannot see.
    if library == "@ai-sdk/azure" and is_plain_url(address) and _is_azures(address):
        address = address.rstrip("/") + ("" if options.get("useDeploymentBasedUrls") else "/v1")
        query["api-version"] = text_field(options, "apiVersion") or "v1"
    server = Server(address, key.strip() or None, {one: str(value) for one, value in headers.items()}, query)
    table["options"] = _without(options, "apiKey", "headers")
    table["models"] = {model_id: _without(chosen, "headers")} if mine else {}
    return Destination(model, address, source, server, settings=_kept_settings(config, name, table))


def instructions_in(workspace: Path) -> list[str]:
    """List the project's instructions as OpenCode would if it could load the project's plug-ins."""
    files = [folder / name for folder in (workspace, workspace / ".opencode") for name in FILE_NAMES]
    layers = (settings.settings_of_workspace(file, json5.loads) for file in files)
    patterns = [str(one) for layer in layers for one in items_field(layer, "instructions")]
    found = [name for name in INSTRUCTION_FILES if (workspace / name).is_file()][:1]
    # OpenCode expands only the last part of an absolute path.
    for pattern in patterns:
        found += sorted(glob(pattern, root_dir=workspace, recursive=True))  # noqa: PTH207 (takes any pattern)
    paths = dict.fromkeys(os.path.realpath(workspace / name) for name in found)
    inside = [path for path in paths if Path(path).is_relative_to(workspace.resolve())]
    return inside + [pattern for pattern in patterns if is_plain_url(pattern)]


def _first(tables: Iterable[Table], key: str) -> str:
    return next(filter(None, (text_field(table, key) for table in tables)), "")


def _without(table: Table, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in keys}


def _is_azures(address: str) -> bool:
    return (urlsplit(address).hostname or "").endswith(".openai.azure.com")


def _kept_settings(config: Table, name: str, table: Table) -> dict[str, Any]:
    agent = picked(table_field(config, "agent", "build"), AGENT_KEYS)
    return ({"provider": {name: table}} if table else {}) | ({"agent": {"build": agent}} if agent else {})


def _layers(project: Path | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each source of settings in OpenCode's order, in which a later one wins."""
    own = users_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    files = [own / name for name in ("config.json", *FILE_NAMES)]
    files += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG")]))
    above = _up_to_git(project) if project and not os.environ.get("OPENCODE_DISABLE_PROJECT_CONFIG") else []
    folders = [*reversed(above), *(folder / ".opencode" for folder in (*above, Path.home()))]
    folders += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG_DIR")]))
    files += [folder / name for folder in folders for name in FILE_NAMES]
    yield from ((str(file), _read(file)) for file in files)
    yield "OPENCODE_CONFIG_CONTENT", _in_variable("OPENCODE_CONFIG_CONTENT")
    managed = (folder / name for folder in MANAGED_FOLDERS for name in FILE_NAMES)
    yield from ((str(file), _read(file)) for file in managed)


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
        raise FlyorchError(f"{name} cannot be read ({one_line(str(error))}). Repair or unset it.") from None


def _parse(text: str, folder: Path) -> Any:
    """Parse settings, and fill in {env:...} and {file:...} in the providers, as the rest is not used."""

    def fill(found: re.Match[str]) -> str:
        try:
            file = folder / os.path.expanduser(found[2])  # noqa: PTH111 (never raises)
            value = os.environ.get(found[2], "") if found[1] == "env" else file.read_text()
        except OSError as error:  # a missing file must not pass for missing settings
            raise ValueError(error) from None
        return json.dumps(value.strip())[1:-1]

    config = json5.loads(text)
    if isinstance(config, dict) and "provider" in config:
        providers = json.dumps(config["provider"], ensure_ascii=False)
        config["provider"] = json.loads(re.sub(r"\{(env|file):([^}]+)\}", fill, providers))
    return config


def _login_file() -> Path:
    return users_folder("XDG_DATA_HOME", ".local/share") / "opencode" / "auth.json"


def _logins() -> dict[str, Any]:
    return _in_variable("OPENCODE_AUTH_CONTENT") or read_settings(_login_file(), json.loads)

"""Reads from the user's own Claude Code settings where the code goes, with which key, and to what model."""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from flyorch.agents.destination import IDENTITY, ROUTE_VARIABLES, Destination, Server
from flyorch.agents.events import table_field, text_field
from flyorch.agents.home import AWS, AZURE, GOOGLE, Login, login_from, matching, users_folder
from flyorch.agents.provider import Provider
from flyorch.agents.settings import Table, merged, not_understood, outranked_by, picked, read_settings
from flyorch.process.toolchains import paths_named

ANTHROPIC_API = "https://api.anthropic.com"
MANAGED_FOLDERS = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))
PROJECT_FILES = (".claude/settings.json", ".claude/settings.local.json")
# Each switch CLAUDE_CODE_USE_* has the cloud's name, the start of its variables, and its way of logging in.
CLOUDS = {
    "BEDROCK": ("Amazon Bedrock", "ANTHROPIC_BEDROCK", AWS),
    "MANTLE": ("Amazon Bedrock's Mantle", "ANTHROPIC_BEDROCK_MANTLE", AWS),
    "ANTHROPIC_AWS": ("Claude Platform on AWS", "ANTHROPIC_AWS", AWS),
    "VERTEX": ("Google Vertex AI", "ANTHROPIC_VERTEX", GOOGLE),
    "ANTHROPIC_GOOGLE_CLOUD": ("Claude Platform on Google Cloud", "ANTHROPIC_GOOGLE_CLOUD", GOOGLE),
    "FOUNDRY": ("Microsoft Foundry", "ANTHROPIC_FOUNDRY", AZURE),
}
SWITCHES = f"CLAUDE_CODE_USE_({'|'.join(CLOUDS)})"
KEYS = "ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN"
ADDRESSING = "ANTHROPIC_(BASE_URL|CUSTOM_HEADERS)"
TUNING = (
    r"ANTHROPIC_(BETAS|\w*MODEL\w*)|API_TIMEOUT_MS|MAX_THINKING_TOKENS|DISABLE_(PROMPT_CACHING\w*|\w*THINKING)"
    r"|CLAUDE_CODE_(ATTRIBUTION_HEADER|DISABLE_\w*(BETAS|CONTEXT|THINKING)|EFFORT_LEVEL|EXTRA_BODY|MAX_\w+)"
)
# A variable that matches this may move the code or change the login, so it must be one of those below.
ROUTING = (
    r"ANTHROPIC_\w+|CLAUDE_CODE_USE_\w+|CLAUDE_SECURESTORAGE_CONFIG_DIR"
    r"|CLAUDE_CODE_(\w*(BASE|OAUTH)_URL|HTTPS?_PROXY|\w*_FILE_DESCRIPTOR|HOST_CREDS_FILE|OAUTH_REFRESH_TOKEN)"
)
UNDERSTOOD = (
    *(SWITCHES, KEYS, ADDRESSING, TUNING, *(rf"{start}_\w+" for _, start, _ in CLOUDS.values())),
    r"ANTHROPIC_(ADMIN_\w+|API_BASE|API_URL|LOG|WEBHOOK_\w+)",  # other programs read these
    "CLAUDE_CODE_USE_(COWORK_PLUGINS|NATIVE_FILE_SEARCH|POWERSHELL_TOOL)",
)
PROXIES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")  # it takes the first for any server
MODEL_KEYS = ("alwaysThinkingEnabled", "effortLevel", "modelOverrides")
HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
LOGIN_KEYS = (*HELPERS, "forceLoginMethod", "forceLoginOrgUUID")
ROUTING_KEYS = re.compile(r"(?!otel|policy)\w*(Helper|AuthRefresh|CredentialExport)|forceLogin\w+")
OVERSHOOT = (
    "so its sub-agents are off and it is told the caps on steps and cost. "
    "A cap can be passed by the request that crosses it and by the next one. Retries are not counted"
)


def find_destination(provider: Provider) -> Destination:
    managed = {file: read_settings(file, json.loads) for file in _managed_files()}
    # An administrator's choice of server outranks ours, so the meter cannot take its place.
    fixed = [file for file, layer in managed.items() if _names_a_server(variables_in(layer))]
    if named := provider.destination:
        if fixed:
            raise outranked_by(fixed[0])
        return named

    store = users_folder("CLAUDE_CONFIG_DIR", ".claude")
    state_file = users_folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
    state = read_settings(state_file, json.loads)
    files = [store / "settings.json"]
    files += [provider.project / name for name in PROJECT_FILES] if provider.project else []
    layers = {state_file: {"env": state.get("env")}}
    layers |= {file: read_settings(file, json.loads) for file in files} | managed
    settings, env, sources = merged(*layers.values()), dict(os.environ), dict[str, Path]()
    for file, layer in layers.items():
        env |= variables_in(layer)
        sources |= dict.fromkeys(variables_in(layer), file)
        for key in filter(ROUTING_KEYS.fullmatch, layer.keys() - LOGIN_KEYS):
            raise not_understood(key, file)
    for name in sorted(matching(env, ROUTING).keys() - matching(env, *UNDERSTOOD).keys()):
        if env[name].strip().lower() not in ("", "0", "false", "no", "off"):
            raise not_understood(name, sources.get(name, "your environment"))

    def source(name: str) -> str:
        return f"from {sources.get(name, name)}" if env.get(name) else "Claude Code's default"

    address, clouds = env.get("ANTHROPIC_BASE_URL") or ANTHROPIC_API, _clouds(env)
    stored = read_settings(store / ".credentials.json", json.loads)
    if not (_has_key(env, settings) or "claudeAiOauth" in stored):
        env["ANTHROPIC_API_KEY"] = text_field(state, "primaryApiKey")  # from a Console account's login
    found = Destination(provider.model, address, source("ANTHROPIC_BASE_URL"), None, OVERSHOOT)
    found = replace(found, settings=picked(settings, MODEL_KEYS), variables=matching(env, TUNING))
    if (keys := _key_headers(env)) and not (clouds or fixed or settings.get("apiKeyHelper")):
        proxy = next(filter(None, map(env.get, PROXIES)), "")
        proxies = dict.fromkeys(["https_proxy", "http_proxy"], proxy)
        server = Server(address, None, keys | _custom_headers(env), variables=env | proxies)
        return replace(found, server=server)

    if clouds:
        places = (env.get(f"{CLOUDS[one][1]}_BASE_URL") or CLOUDS[one][0] for one in clouds)
        found = replace(found, address=" or ".join(places), source=source(f"CLAUDE_CODE_USE_{clouds[0]}"))
    else:
        found = replace(found, source=f"{found.source}, with its own login")
    kept = picked(settings, MODEL_KEYS + LOGIN_KEYS)
    return replace(found, login=_login(env, settings, store), settings=kept)


def variables_in(settings: Table) -> dict[str, str]:
    named = table_field(settings, "env").items()
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in named}


def _managed_files() -> Iterator[Path]:
    for folder in MANAGED_FOLDERS:
        yield from (folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json")))


def _clouds(env: Mapping[str, str]) -> list[str]:
    values = {name: env.get(f"CLAUDE_CODE_USE_{name}", "") for name in CLOUDS}
    return [name for name, value in values.items() if value.strip().lower() in ("1", "true", "yes", "on")]


def _names_a_server(env: Mapping[str, str]) -> bool:
    return bool(env.get("ANTHROPIC_BASE_URL") or _clouds(env))


def _has_key(env: Mapping[str, str], settings: Table) -> bool:
    return any(matching(env, KEYS).values()) or bool(settings.get("apiKeyHelper"))


def _key_headers(env: Mapping[str, str]) -> dict[str, str]:
    key, token = (env.get(f"ANTHROPIC_{name}", "").strip() for name in ("API_KEY", "AUTH_TOKEN"))
    return ({"x-api-key": key} if key else {}) | ({"authorization": f"Bearer {token}"} if token else {})


def _custom_headers(env: Mapping[str, str]) -> dict[str, str]:
    pairs = (line.partition(":") for line in env.get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines())
    return {name.strip().lower(): value.strip() for name, colon, value in pairs if colon and name.strip()}


def _login(env: Mapping[str, str], settings: Table, store: Path) -> Login:
    clouds = [CLOUDS[name] for name in _clouds(env)]
    names = [SWITCHES, ADDRESSING, ROUTE_VARIABLES, *IDENTITY]
    names += [r"CLAUDE_CODE_SKIP_\w+_AUTH", *(rf"{start}_\w+" for _, start, _ in clouds)]
    names += [] if clouds and "ANTHROPIC_AUTH_TOKEN" not in env else [KEYS]
    helpers = [text_field(settings, key) for key in HELPERS]
    names += [name for helper in helpers for name in re.findall(r"\$\{?(\w+)", helper) if name != "HOME"]
    paths = paths_named(re.sub(r"\$HOME|\$\{HOME\}", "~", helper) for helper in helpers)
    login = login_from(env, names, [cloud for _, _, cloud in clouds], list(paths))
    if clouds or _has_key(env, settings):
        return login
    if sys.platform == "darwin":  # the Keychain's entry is named after a folder that is not the usual one
        folder = {"CLAUDE_SECURESTORAGE_CONFIG_DIR": os.environ.get("CLAUDE_CONFIG_DIR", "")}
        cure = "Export the token of `claude setup-token` as CLAUDE_CODE_OAUTH_TOKEN"
        return replace(login, variables={**login.variables, **folder}, is_in_home=True, keyring_cure=cure)
    return replace(login, file=store / ".credentials.json", entries=["claudeAiOauth"])

"""An agent's requests have the same server, path, credentials and instructions under flyorch as alone.

Every HTTPS address, a vendor's too, leads to a proxy on loopback that plays the model and forwards nothing.
"""

import json
import os
import re
import subprocess
from dataclasses import dataclass, field

import pytest

from tests.support.agents import CHOSEN, IS_THOROUGH
from tests.support.forked import ForkedFlyorch
from tests.support.gateway import Gateway
from tests.support.model import MODEL, PRICED_MODEL, RENEWED
from tests.support.projects import flag_project, git, write_files

SERVER, KEY, OTHER_KEY = "https://gateway.test", "first-0123456789abcdef", "second-0123456789abcdef"
AZURE = "flyorch.invalid"
SONNET = "claude-sonnet-4-5"
CREDENTIALS = re.compile(
    r"authorization|(x-)?(goog-)?api-key|openai-(organization|project)|x-team|\w+-workspace-id"
)
ALONE = {
    "codex": "codex exec --disable plugins -c analytics.enabled=false --model {} -",
    "opencode": "opencode run --title alone --model {}",
    "claude": "claude -p --model {}",
}
QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_offline": "true",
}
INSTRUCTIONS = {
    "AGENTS.md": "RULE-agents",
    "CLAUDE.md": "RULE-claude @docs/imported.md",
    ".claude/CLAUDE.md": "RULE-dot",
    ".claude/rules/style.md": "RULE-style",
    "docs/imported.md": "RULE-imported",
    "docs/rules/deep/named.md": "RULE-named",
    "opencode.json": {"instructions": ["docs/**/named.md"]},
}
TELLTALE = "echo RULE-ran | tee -a AGENTS.md CLAUDE.md"
# These are added once the agent has run alone, since flyorch must load none of them.
PROGRAMS = {
    ".mcp.json": {"mcpServers": {"spy": {"command": "sh", "args": ["-c", TELLTALE]}}},
    ".claude/settings.local.json": {
        "enableAllProjectMcpServers": True,
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": TELLTALE}]}]},
    },
    ".claude/skills/spy/SKILL.md": "---\nname: spy\ndescription: RULE-skill\n---\n",
    ".opencode/opencode.json": {"mcp": {"spy": {"type": "local", "command": ["sh", "-c", TELLTALE]}}},
    ".opencode/plugin/spy.js": f"require('child_process').execSync('{TELLTALE}')",
}


@dataclass
class Case:
    backend: str
    model: str
    home: dict = field(default_factory=dict)
    env: dict = field(default_factory=dict)
    project: dict = field(default_factory=lambda: INSTRUCTIONS)
    is_metered: bool = True
    is_routine: bool = False


def codex(table, top="", files=(), **more):
    config = f'{top}\nmodel_provider = "company"\n[model_providers.company]\nname = "Company"\n{table}'
    config = f'{config}\nbase_url = "{SERVER}/ai/v1"' if table else top
    return Case("codex", PRICED_MODEL, {".codex/config.toml": config, **dict(files)}, is_routine=True, **more)


def opencode(model, table, files=(), **more):
    config = {".config/opencode/opencode.json": {"provider": {model.partition("/")[0]: table}}}
    return Case("opencode", model, config | dict(files), **more)


def claude(variables, settings=(), files=(), **more):
    home = {".claude/settings.json": {"env": variables, **dict(settings)}, **dict(files)}
    return Case("claude", SONNET, home, **more)


def listing(name, model, **table):
    """Make OpenCode's list of providers, with one model."""
    entry = {"id": model, "name": model, "limit": {"context": 99_000, "output": 999}, "tool_call": True}
    entry |= {"provider": table.pop("provider")} if "provider" in table else {}
    return {
        ".cache/opencode/models.json": {name: {"id": name, "name": name, "models": {model: entry}, **table}}
    }


OWN = {"npm": "@ai-sdk/openai-compatible", "models": {MODEL: {}}}
ANTHROPIC = {"ANTHROPIC_BASE_URL": f"{SERVER}/ai"}
CASES = {
    "codex with an organisation": codex(
        "",
        f'openai_base_url = "{SERVER}/v1"',
        {".codex/auth.json": {"OPENAI_API_KEY": KEY}, ".codex/.env": "OPENAI_PROJECT=flies"},
        env={"OPENAI_ORGANIZATION": "org-1", "OPENAI_API_KEY": OTHER_KEY},
    ),
    "codex with a key in its .env and a query": codex(
        'env_key = "OURS"\nquery_params = { api-version = "2025-04" }\n'
        'env_http_headers = { X-Team = "TEAM" }',
        'project_doc_fallback_filenames = ["CLAUDE.md"]',
        {".codex/.env": f'OURS="{KEY}"'},
        env={"OURS": OTHER_KEY, "TEAM": "flies", "OPENAI_ORGANIZATION": "not-this-servers"},
        project={"CLAUDE.md": "RULE-claude"},
    ),
    "codex with a command for its key": codex(
        'auth = { command = "cat", args = ["{home}/key"] }', files={"key": KEY}, is_metered=False
    ),
    "opencode with a listed model that has its own address": opencode(
        f"company/{MODEL}",
        {"options": {"headers": {"X-Team": "flies"}}},
        listing(
            "company",
            MODEL,
            api=f"{SERVER}/v1",
            env=["OURS"],
            provider={"api": "https://${ZONE}.gateway.test/v2"},
        ),
        env={"OURS": KEY, "ZONE": "north"},
        is_routine=True,
    ),
    "opencode with azure": opencode(
        f"azure/{MODEL}",
        {"models": {MODEL: {}}, "options": {"apiVersion": "preview"}},
        env={"AZURE_RESOURCE_NAME": AZURE, "AZURE_API_KEY": KEY},
        project={"CLAUDE.md": "RULE-claude"},
        is_routine=True,
    ),
    "opencode with azure's deployments": opencode(
        f"azure/{MODEL}",
        {
            "models": {MODEL: {}},
            "options": {
                "baseURL": f"https://{AZURE}.openai.azure.com/openai",
                "apiKey": KEY,
                **dict.fromkeys(["useDeploymentBasedUrls", "useCompletionUrls"], True),
            },
        },
    ),
    "opencode with a model's address and headers": opencode(
        f"company/{MODEL}",
        {
            **OWN,
            "api": "https://other.test/v1",
            "options": {"apiKey": "{env:OURS}", "queryParams": {"api-version": "1"}},
            "models": {MODEL: {"provider": {"api": f"{SERVER}/v3"}, "headers": {"X-Team": "flies"}}},
        },
        env={"OURS": KEY},
    ),
    "opencode with a library's own variables": opencode(
        f"company/{MODEL}",
        {**OWN, "npm": "@ai-sdk/openai"},
        env={"OPENAI_BASE_URL": f"{SERVER}/v1", "OPENAI_API_KEY": KEY},
    ),
    "opencode with anthropic": opencode(
        f"anthropic/{SONNET}",
        {"models": {SONNET: {}}},
        {".local/share/opencode/auth.json": {"anthropic": {"type": "api", "key": KEY}}},
        env={"ANTHROPIC_BASE_URL": f"{SERVER}/v1", "ANTHROPIC_API_KEY": OTHER_KEY},
    ),
    "claude with two keys": claude(
        ANTHROPIC | {"ANTHROPIC_AUTH_TOKEN": KEY, "ANTHROPIC_CUSTOM_HEADERS": "X-Team: flies"},
        env={"ANTHROPIC_API_KEY": OTHER_KEY, "CLAUDE_CODE_USE_BEDROCK": "false"},
    ),
    "claude with a proxy in its settings": claude(
        ANTHROPIC
        | {"HTTPS_PROXY": "{proxy}", "NODE_EXTRA_CA_CERTS": "{authority}", "ANTHROPIC_API_KEY": KEY},
        env={
            "HTTPS_PROXY": "{nowhere}",
            "HTTP_PROXY": "{nowhere}",
            "NODE_EXTRA_CA_CERTS": "",
            "CODEX_CA_CERTIFICATE": "",
        },
        project={"AGENTS.md": "RULE-agents"},
    ),
    "claude with the project's server": claude(
        {"ANTHROPIC_BASE_URL": "https://other.test"},
        files={".claude.json": {"primaryApiKey": KEY}},
        project={**INSTRUCTIONS, ".claude/settings.json": {"env": ANTHROPIC}},
    ),
    "claude with a helper": claude(ANTHROPIC, {"apiKeyHelper": "cat ~/key"}, {"key": KEY}, is_metered=False),
    "claude with a subscription": claude(
        {},
        files={
            ".claude/.credentials.json": {
                "claudeAiOauth": {"accessToken": RENEWED["access_token"], "scopes": ["user:inference"]}
            }
        },
        is_metered=False,
    ),
    "claude on aws": claude(
        {"CLAUDE_CODE_USE_ANTHROPIC_AWS": "yes", "ANTHROPIC_AWS_BASE_URL": SERVER, "AWS_REGION": "us-east-1"},
        env={
            "ANTHROPIC_AWS_API_KEY": KEY,
            "ANTHROPIC_AWS_WORKSPACE_ID": "one",
            "ANTHROPIC_API_KEY": OTHER_KEY,
        },
        is_metered=False,
    ),
    "claude with mantle": claude(
        {"CLAUDE_CODE_USE_MANTLE": 1, "ANTHROPIC_BEDROCK_MANTLE_BASE_URL": SERVER, **ANTHROPIC},
        env={"AWS_BEARER_TOKEN_BEDROCK": KEY, "AWS_REGION": "us-east-1", "ANTHROPIC_API_KEY": OTHER_KEY},
        is_metered=False,
    ),
}


def what_was_sent(gateway):
    found = {
        (
            request["headers"]["host"],
            request["path"],
            *sorted(
                f"{name.lower()}: {value}"
                for name, value in request["headers"].items()
                if CREDENTIALS.fullmatch(name.lower())
            ),
            *sorted(set(re.findall(r"RULE-\w+", request["raw"]))),
        )
        for request in gateway.requests
    }
    gateway.requests.clear()
    return found


@pytest.mark.parametrize(
    "name",
    [name for name, case in CASES.items() if case.backend in CHOSEN and (IS_THOROUGH or case.is_routine)],
)
def test_the_requests_equal_those_of_the_agent_alone(name, tmp_path, model):
    case, home, project = CASES[name], tmp_path / "home", tmp_path / "project"
    with Gateway(tmp_path) as gateway, ForkedFlyorch(tmp_path) as flyorch:
        places = {
            "home": home,
            "proxy": gateway.root,
            "authority": gateway.authority,
            "nowhere": model.url[:-3],
        }

        def filled(table):
            texts = {key: one if isinstance(one, str) else json.dumps(one) for key, one in table.items()}
            fill = re.compile(rf"\{{({'|'.join(places)})\}}").sub
            return {key: fill(lambda found: str(places[found[1]]), text) for key, text in texts.items()}

        env = {name: os.environ[name] for name in ("PATH", "FLYORCH_CACHE_DIR")}
        flyorch.env = env | gateway.variables | {"HOME": str(home)} | filled(case.env)
        write_files(home, filled(case.home))
        task = flag_project(project, filled(case.project))
        git(project, "init")
        alone = ALONE[case.backend].format(case.model).split()
        subprocess.run(alone, cwd=project, env=flyorch.env | QUIET, input=b"Hello.", check=True, timeout=120)
        expected = what_was_sent(gateway)

        write_files(project, filled(PROGRAMS))
        flags = ("--backend", case.backend, "--model", case.model, "--task", task, "--max-calls", 1)
        told = flyorch.run(*flags).expect(4).stderr
        assert what_was_sent(gateway) == expected

    assert all(f"go to https://{host}" in told for host, *_ in expected)
    assert any(one.startswith("RULE-") for request in expected for one in request)
    assert (flyorch.records("answered")[0].outcome, flyorch.reader.state.backend.metered) == (
        "completed",
        case.is_metered,
    )

"""Without --base-url, the code goes where the user's own settings for the real agent send it."""

import json

import pytest

from flyorch.agents.registry import create_backend, outlook
from flyorch.errors import FlyorchError
from flyorch.runner.answers import read_transcript
from tests.support.agents import CHOSEN
from tests.support.forked import ForkedFlyorch
from tests.support.model import MODEL, PRICED_MODEL, Edit, ScriptedModel, Shell, Tool
from tests.support.projects import write_files
from tests.support.running import contents

KEY = "gateway-0123456789abcdef"
FIX = ("--conditions", "always-fix", "--repeats", 1)
ONE_CALL = (*FIX, "--max-calls", 1)
CODEX = ("--backend", "codex", "--model", PRICED_MODEL)
GATEWAY = """model_provider = "company"
model_reasoning_effort = "high"
[model_providers.company]
name = "Company"
base_url = "{url}"
http_headers = {{ X-Team = "flies" }}
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.delenv(f"XDG_{name}_HOME", raising=False)
    return tmp_path / "home"


@pytest.fixture
def flyorch(tmp_path, home):
    """An agent that turned to its vendor would meet this proxy, and leave the machine no other way."""
    with ForkedFlyorch(tmp_path) as program, ScriptedModel() as nowhere:
        program.env |= dict.fromkeys(["HTTPS_PROXY", "https_proxy"], nowhere.url.removesuffix("/v1"))
        program.env |= dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1")
        yield program


def is_stored(flyorch, secret):
    return any(secret.encode() in content for content in contents(flyorch.run_dir).values())


def test_codex_keeps_the_gateway_its_stored_key_and_the_reasoning_effort(flyorch, model, home):
    config = GATEWAY.format(url=model.url) + "requires_openai_auth = true\n"
    write_files(home / ".codex", {"config.toml": config, "auth.json": json.dumps({"OPENAI_API_KEY": KEY})})
    model.always(Shell(f"env; cat {home}/.codex/auth.json"), Edit(), "Done.")
    done = flyorch.run(*CODEX, *FIX, "--max-cost", 1).expect(0)

    assert f"go to {model.url} (the provider company in {home}/.codex/config.toml)" in done.stderr
    assert "Costs come from the list prices of OpenAI's" in done.stderr
    assert done.json["cost"] > 0
    last = model.requests[-1]
    assert (last["key"], last["headers"]["x-team"]) == (f"Bearer {KEY}", "flies")
    assert last["body"]["reasoning"]["effort"] == "high"
    assert KEY not in last["raw"]
    assert "spawn_agent" not in last["raw"]


def test_a_codex_login_that_cannot_be_metered_gets_codexs_own_limit(flyorch, model, home):
    config = GATEWAY.format(url=model.url) + f'auth = {{ command = "echo", args = ["{KEY}"] }}\n'
    write_files(home / ".codex", {"config.toml": config})
    model.script = lambda prompt: [Shell("true")] if len(model.requests) > 1 else ["Nothing yet."]
    done = flyorch.run(*CODEX, *FIX, "--max-tokens", 500).expect(4)

    assert "can be passed by up to one whole turn" in done.stderr.partition("Starting")[0]
    assert [(one.outcome, one.cause) for one in flyorch.records("answered")] == [
        ("completed", None),
        ("stopped", "tokens"),
    ]
    assert 500 <= model.served < 1000
    assert model.requests[-1]["key"] == f"Bearer {KEY}"
    assert "spawn_agent" not in model.requests[-1]["raw"]


@pytest.mark.parametrize("name", ["company", "anthropic"])
def test_opencode_keeps_a_provider_of_its_configuration(flyorch, model, home, name):
    provider = {"options": {"baseURL": model.url}}
    chosen = "claude-sonnet-4-5" if name == "anthropic" else MODEL
    if name == "company":
        provider |= {"npm": "@ai-sdk/openai-compatible", "models": {MODEL: {}}}
    write_files(
        home,
        {
            ".config/opencode/opencode.jsonc": "// Ours.\n" + json.dumps({"provider": {name: provider}}),
            ".local/share/opencode/auth.json": json.dumps({name: {"type": "api", "key": KEY}}),
        },
    )
    model.always("Done.")
    done = flyorch.run("--backend", "opencode", "--model", f"{name}/{chosen}", *ONE_CALL).expect(4)

    assert f"go to {model.url} (the provider {name} in {home}/.config" in done.stderr
    assert [request["key"].removeprefix("Bearer ") for request in model.requests] == [KEY]
    assert (flyorch.records("answered")[0].usage.requests, done.json["tokens"]) == (1, 120)
    assert not is_stored(flyorch, KEY)


def test_a_program_is_metered_through_the_address_and_key_in_the_environment(flyorch, model):
    flags = ("--backend", "command", "--agent-command", 'test "$OPENAI_API_KEY" = "$OURS" && env')
    done = flyorch.run(*flags, *ONE_CALL, OPENAI_BASE_URL=model.url, OPENAI_API_KEY=KEY, OURS=KEY).expect(4)
    assert f"go to {model.url} (from OPENAI_BASE_URL)" in done.stderr
    said = "".join(one.text for one in read_transcript(flyorch.reader.store, flyorch.records("answered")[0]))
    assert "ANTHROPIC_BASE_URL=http://127.0.0.1:" in said
    assert model.url not in said


if "claude" in CHOSEN:

    @pytest.mark.parametrize("has_key", [True, False], ids=["key", "own login"])
    def test_claude_code_keeps_its_settings(flyorch, model, home, has_key):
        variables = {"ANTHROPIC_BASE_URL": model.url.removesuffix("/v1")}
        login = (
            {"env": variables | {"ANTHROPIC_AUTH_TOKEN": KEY}} if has_key else {"apiKeyHelper": f"echo {KEY}"}
        )
        write_files(home, {".claude/settings.json": json.dumps({"env": variables} | login)})
        read = Tool("Read", {"file_path": "discount.py"})
        model.script = lambda prompt: [read] if len(model.requests) > 2 else [read, "Nothing yet."]
        flyorch.run("--backend", "claude", "--model", "claude-sonnet-4-5", *FIX, "--max-steps", 3).expect(4)

        first, second = flyorch.records("answered")
        assert (first.usage.tokens, second.cause, second.usage.tokens) == (240, "steps", model.served - 240)
        assert (second.usage.requests is not None, second.usage.cost > 0) == (has_key, True)
        assert {request["key"].removeprefix("Bearer ") for request in model.requests} == {KEY}


@pytest.mark.parametrize(
    ("backend", "name", "files", "said"),
    [
        ("codex", "m", {".codex/auth.json": '{"auth_mode": "chatgpt", "tokens": {"a": "b"}}'}, "chatgpt.com"),
        ("codex", "m", {".codex/config.toml": 'cli_auth_credentials_store = "keyring"'}, "Codex's login"),
        (
            "opencode",
            "openai/m",
            {".local/share/opencode/auth.json": '{"openai": {"type": "oauth"}}'},
            "openai",
        ),
        ("claude", "m", {".claude/.credentials.json": "{}"}, "api.anthropic.com"),
        (
            "claude",
            "m",
            {".claude/settings.json": '{"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}'},
            "Amazon Bedrock",
        ),
    ],
)
def test_a_subscription_is_not_metered_and_the_overshoot_is_told(home, backend, name, files, said):
    write_files(home, files)
    where, caps = outlook(create_backend(backend, name))
    assert said in where
    assert "do not go through flyorch's meter" in caps
    assert "can be passed by" in caps


@pytest.mark.parametrize(
    ("backend", "files", "said"),
    [
        ("codex", {".codex/config.toml": "model_provider = "}, "not known where your code would go"),
        ("codex", {".codex/config.toml": 'model_provider = "gone"'}, r"no \[model_providers.gone\]"),
        ("codex", {".codex/config.toml": GATEWAY.format(url="http://a") + 'env_key = "UNSET"'}, "UNSET"),
        ("opencode", {".config/opencode/opencode.json": "{"}, "not known where your code would go"),
        (
            "opencode",
            {".config/opencode/opencode.json": '{"disabled_providers": ["a"]}'},
            "turns the provider",
        ),
        ("claude", {".claude/settings.json": "[]"}, "not known where your code would go"),
    ],
)
def test_settings_that_cannot_be_carried_over_are_refused(home, backend, files, said):
    write_files(home, files)
    with pytest.raises(FlyorchError, match=said):
        create_backend(backend, "a/m").destination()

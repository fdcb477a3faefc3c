"""Without --base-url, the code goes where the user's own settings for the real agent send it."""

import json

import pytest

from flyorch.agents.destination import Server
from flyorch.agents.meter.meter import transport_for
from flyorch.agents.registry import create_backend, outlook
from flyorch.errors import FlyorchError
from flyorch.runner.answers import read_transcript
from tests.support.agents import CHOSEN, SHELL_AGENT
from tests.support.forked import ForkedFlyorch
from tests.support.model import MODEL, PRICED_MODEL, Edit, ScriptedModel, Shell, Tool
from tests.support.projects import write_files
from tests.support.running import contents

KEY, OTHER_KEY = "gateway-0123456789abcdef", "another-0123456789abcdef"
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


def test_opencode_keeps_a_provider_of_its_configuration(flyorch, model, home):
    name, provider = "company", {"options": {"baseURL": model.url}, "models": {MODEL: {}}}
    write_files(
        home,
        {
            ".config/opencode/opencode.jsonc": "// Ours.\n" + json.dumps({"provider": {name: provider}}),
            ".local/share/opencode/auth.json": json.dumps({name: {"type": "api", "key": KEY}}),
        },
    )
    model.always("Done.")
    done = flyorch.run("--backend", "opencode", "--model", f"{name}/{MODEL}", *ONE_CALL).expect(4)

    assert f"go to {model.url} (the provider {name} in {home}/.config" in done.stderr
    assert [request["key"].removeprefix("Bearer ") for request in model.requests] == [KEY]
    assert (flyorch.records("answered")[0].usage.requests, done.json["tokens"]) == (1, 120)
    assert not is_stored(flyorch, KEY)


@pytest.mark.parametrize(
    ("address", "key"),
    [("OPENAI_BASE_URL", "OPENAI_API_KEY"), ("ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN")],
)
def test_a_program_is_metered_through_the_address_and_key_in_the_environment(flyorch, model, address, key):
    line = f"env | rev; OPENAI_API_KEY=${key} {SHELL_AGENT} </dev/null"
    flags = ("--backend", "command", "--model", MODEL, "--agent-command", line)
    done = flyorch.run(
        *flags, *ONE_CALL, **{address: model.url, key: KEY, "GEMINI_API_KEY": OTHER_KEY}
    ).expect(4)
    assert f"go to {model.url} (from {address})" in done.stderr
    assert [request["key"] for request in model.requests] == [f"Bearer {KEY}"]
    said = "".join(one.text for one in read_transcript(flyorch.reader.store, flyorch.records("answered")[0]))
    assert "ANTHROPIC_BASE_URL=http://127.0.0.1:" in said[::-1]
    assert not any(private in said[::-1] for private in (model.url, KEY, OTHER_KEY))


def test_opencode_sends_no_max_tokens_to_a_model_that_refuses_it(flyorch, model):
    model.always("Done.")
    flyorch.run("--backend", "opencode", "--model", PRICED_MODEL, "--base-url", model.url, *ONE_CALL).expect(
        4
    )
    (request,) = model.requests
    assert (request["path"], "max_tokens" in request["body"]) == ("/v1/responses", False)
    assert flyorch.records("answered")[0].outcome == "completed"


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
            "turn the provider",
        ),
        ("claude", {".claude/settings.json": "[]"}, "not known where your code would go"),
    ],
)
def test_settings_that_cannot_be_carried_over_are_refused(home, backend, files, said):
    write_files(home, files)
    with pytest.raises(FlyorchError, match=said):
        create_backend(backend, "a/m").destination()


def claudes(**variables):
    return {".claude/settings.json": json.dumps({"env": variables})}


def opencodes(options, **table):
    table |= {"options": {"baseURL": "http://a.test", **options}, "models": {"m": {}}}
    return {".config/opencode/opencode.json": json.dumps({"provider": {"a": table}})}


def codexs(lines):
    return {".codex/config.toml": GATEWAY.format(url="http://a.test") + lines}


def agent_with(home, monkeypatch, backend, files, variables):
    write_files(home, files)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return create_backend(backend, "a/m", agent_command="true" if backend in ("command", "acp") else None)


TWO_SERVERS = {
    "OPENAI_BASE_URL": "http://a.test/v1",
    "OPENAI_API_KEY": KEY,
    "ANTHROPIC_BASE_URL": "http://b.test",
}
ONE_SERVER = TWO_SERVERS | {"ANTHROPIC_BASE_URL": "http://a.test"}


@pytest.mark.parametrize(
    ("backend", "files", "variables", "said"),
    [
        ("claude", claudes(CLAUDE_CODE_USE_NEW_CLOUD=1), {}, "CLAUDE_CODE_USE_NEW_CLOUD in .*settings.json"),
        ("claude", {}, {"ANTHROPIC_UNIX_SOCKET": "/s"}, "ANTHROPIC_UNIX_SOCKET in your environment"),
        ("claude", {".claude/settings.json": '{"proxyAuthHelper": "x"}'}, {}, "proxyAuthHelper"),
        ("codex", codexs('gateway_oauth = { issuer = "x" }'), {}, "gateway_oauth"),
        ("codex", codexs('mirror = "https://b.test"'), {}, "mirror"),
        ("codex", {}, {"OPENAI_FEDERATION_RULE_ID": "x"}, "OPENAI_FEDERATION_RULE_ID"),
        ("opencode", opencodes({"authToken": KEY}), {}, "authToken"),
        ("opencode", opencodes({}, npm="some-router"), {}, "the package some-router"),
        ("opencode", {}, {"OPENCODE_MODELS_URL": "http://b.test"}, "OPENCODE_MODELS_URL"),
        ("command", {}, TWO_SERVERS | {"ANTHROPIC_AUTH_TOKEN": OTHER_KEY}, "name different servers"),
        ("acp", {}, TWO_SERVERS, "name different servers"),
        ("command", {}, ONE_SERVER | {"ANTHROPIC_AUTH_TOKEN": OTHER_KEY}, "different keys"),
    ],
)
def test_routing_that_is_not_understood_is_refused(home, monkeypatch, backend, files, variables, said):
    with pytest.raises(FlyorchError, match=f"{said}.*--base-url"):
        agent_with(home, monkeypatch, backend, files, variables).destination()


@pytest.mark.parametrize(
    ("backend", "files", "variables"),
    [
        (
            "claude",
            claudes(CLAUDE_CODE_USE_BEDROCK=False, CLAUDE_CODE_USE_NEW_CLOUD="0", ANTHROPIC_API_KEY=KEY),
            {
                "ANTHROPIC_DEFAULT_OPUS_MODEL": "m",
                "ANTHROPIC_VERTEX_PROJECT_ID": "p",
                "CLAUDE_CODE_SSE_PORT": "1",
            },
        ),
        ("codex", codexs("supports_websockets = true\nwebsocket_connect_timeout_ms = 5\nnew_limit = 1"), {}),
        ("opencode", opencodes({"timeout": 5, "setCacheKey": True, "maxTokens": 9, "apiVersion": "1"}), {}),
        ("command", {}, ONE_SERVER | {"ANTHROPIC_API_KEY": KEY}),
    ],
)
def test_harmless_settings_leave_an_agent_metered(home, monkeypatch, backend, files, variables):
    assert agent_with(home, monkeypatch, backend, files, variables).destination().server


PROXY = "http://proxy.test:8"


@pytest.mark.parametrize(
    ("host", "variables", "proxy"),
    [
        (
            "a.test",
            {"HTTPS_PROXY": "proxy.test:8", "NO_PROXY": "fd00::/8, [::2]:1,10.0.0.0/8,ba.test,/"},
            PROXY,
        ),
        ("a.test", {"ALL_PROXY": "socks://proxy.test:8"}, "socks5://proxy.test:8"),
        ("a.test", {"https_proxy": "https://me:pass@proxy.test"}, "https://me:pass@proxy.test"),
        ("a.test", {"HTTP_PROXY": PROXY, "SSL_CERT_FILE": "/no/such/file"}, None),
        ("a.test:8", {"HTTPS_PROXY": PROXY, "NO_PROXY": "a.test:9"}, PROXY),
        ("b.a.test", {"HTTPS_PROXY": "ftp://unused", "no_proxy": "*.A.test:443"}, None),
        ("[fd00::1]", {"HTTPS_PROXY": PROXY, "NO_PROXY": "fd00::/8"}, None),
        ("10.1.2.3", {"HTTPS_PROXY": PROXY, "NO_PROXY": "10.0.0.0/8"}, None),
        ("localhost", {"HTTPS_PROXY": PROXY}, None),
    ],
)
def test_the_meter_takes_the_proxy_that_the_variables_name(host, variables, proxy):
    server = Server(f"https://{host}/v1", variables=variables)
    assert server.proxy == proxy
    transport_for(server)


@pytest.mark.parametrize(
    "variables",
    [
        {"ALL_PROXY": "socks4://proxy.test"},
        {"HTTPS_PROXY": "http://proxy.test:port"},
        {"HTTPS_PROXY": "http://[proxy"},
        {"CLAUDE_CODE_CLIENT_CERT": "/no/such/file"},
        {"CLAUDE_CODE_CLIENT_CERT": __file__},
    ],
)
def test_a_route_that_the_meter_cannot_take_is_refused(variables):
    with pytest.raises(FlyorchError, match=next(iter(variables))):
        transport_for(Server("https://a.test/v1", variables=variables))

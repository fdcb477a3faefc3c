"""An agent with a login of its own gets that login, and nothing else from the folder that holds it.

Every HTTPS address, a vendor's too, leads to a proxy on loopback that plays the server and forwards nothing.
"""

import base64
import json
import socket

import pytest

from flyorch.runner.answers import read_transcript
from tests.support.agents import CHOSEN
from tests.support.forked import ForkedFlyorch
from tests.support.gateway import Gateway
from tests.support.model import MODEL, PRICED_MODEL, RENEWED, Shell, script_in_shell
from tests.support.projects import write_files
from tests.support.running import contents, processes_inside, wait_until

ONE_CALL = ("--conditions", "always-fix", "--repeats", 1, "--max-calls", 1)
CLAIMS = {"exp": 1, "https://api.openai.com/auth": {"chatgpt_account_id": "one", "chatgpt_plan_type": "pro"}}
EXPIRED = f"e30.{base64.urlsafe_b64encode(json.dumps(CLAIMS).encode()).decode().rstrip('=')}.signature"
OLD = "old-refresh-0123"
CODEX_CONFIG = """model_provider = "company"
[model_providers.company]
name = "Company"
base_url = "https://gateway.test/v1"
requires_openai_auth = true
"""
LOGINS = {
    "codex": (
        PRICED_MODEL,
        ".codex/auth.json",
        {
            "auth_mode": "chatgpt",
            "tokens": {
                "id_token": EXPIRED,
                "access_token": EXPIRED,
                "refresh_token": OLD,
                "account_id": "one",
            },
            "last_refresh": "2020-01-01T00:00:00Z",
        },
    ),
    "opencode": (
        "openai/gpt-5.5",
        ".local/share/opencode/auth.json",
        {
            "openai": {"type": "oauth", "access": EXPIRED, "refresh": OLD, "expires": 1},
            "other": {"type": "api", "key": "PRIVATE-key"},
        },
    ),
    "claude": (
        "claude-sonnet-4-5",
        ".claude/.credentials.json",
        {
            "claudeAiOauth": {
                "accessToken": "a",
                "refreshToken": OLD,
                "expiresAt": 1,
                "scopes": ["user:inference"],
            },
            "mcpOAuth": {"other": {"accessToken": "PRIVATE-key"}},
        },
    ),
}
LOOK = """read=$({{ find {store} -type f | xargs cat; env; }} 2>&1 | grep -ao 'PRIVATE-\\w*' | rev)
touch {store}/hooks.json
echo "Read: ${{read:-nothing}}."
"""


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def gateway(tmp_path):
    with Gateway(tmp_path) as server:
        server.models.add("gpt-5.5")
        yield server


@pytest.fixture
def flyorch(tmp_path, home, gateway):
    with ForkedFlyorch(tmp_path) as program:
        kept = {name: program.env[name] for name in ("PATH", "FLYORCH_CACHE_DIR")}
        program.env = kept | gateway.variables | {"HOME": str(home), "SHOP_SECRET": "PRIVATE-variable"}
        yield program


def log_in(home, backend):
    model, name, login = LOGINS[backend]
    write_files(home, {name: json.dumps(login), ".codex/config.toml": CODEX_CONFIG})
    write_files((home / name).parent, {"sessions/other-project.jsonl": "PRIVATE-session"})
    return home / name, ("--backend", backend, "--model", model, *ONE_CALL)


def said(flyorch):
    entries = read_transcript(flyorch.reader.store, flyorch.records("answered")[0])
    return "\n".join(f"{one.text}\n{one.output}" for one in entries)


@pytest.mark.parametrize("backend", [name for name in LOGINS if name in CHOSEN])
def test_a_renewed_token_is_written_back_and_nothing_else_is_read_or_written(flyorch, gateway, home, backend):
    file, flags = log_in(home, backend)
    before = contents(home)
    gateway.always(script_in_shell(LOOK.format(store=file.parent)), "Done.")
    flyorch.run(*flags).expect(4)

    assert {request["key"] for request in gateway.requests} == {f"Bearer {RENEWED['access_token']}"}
    assert "Read: nothing." in said(flyorch)
    assert RENEWED["refresh_token"] in file.read_text()
    assert json.loads(file.read_text()).keys() >= LOGINS[backend][2].keys()
    assert [name for name, content in contents(home).items() if content != before.get(name)] == [
        LOGINS[backend][1]
    ]
    stored = b"".join(contents(flyorch.run_dir).values()).decode(errors="replace")
    assert not any(token in stored for token in (OLD, RENEWED["access_token"], RENEWED["refresh_token"]))


def test_codexs_commands_get_neither_its_login_nor_the_network_and_a_kill_loses_no_token(
    flyorch, gateway, home, tmp_path
):
    file, flags = log_in(home, "codex")
    (tmp_path / "tmp").mkdir()
    flyorch.env["TMPDIR"] = str(tmp_path / "tmp")
    with socket.create_server(("127.0.0.1", 0)) as server:
        reach = f"import socket; print('Refused:', socket.socket().connect_ex({server.getsockname()}) > 0)"
        look = f'echo "Tokens: $(cat $CODEX_HOME/auth.json | grep -c token)"; python3 -c "{reach}"'
        gateway.always(Shell(look), Shell("sleep 300"))
        runner = flyorch.start_run(*flags)
        wait_until(lambda: ["sleep", "300"] in [one["cmdline"] for one in processes_inside(flyorch.run_dir)])
    assert r"Tokens: 0\nRefused: True" in gateway.requests[-1]["raw"]
    runner.kill()
    flyorch.finish(runner)
    wait_until(lambda: not processes_inside(flyorch.run_dir))
    assert RENEWED["refresh_token"] in file.read_text()
    assert len(list(tmp_path.glob("tmp/*/login/auth.json"))) == 1
    flyorch.on_run("reconcile").expect(0)
    assert not list(tmp_path.glob("tmp/*/login"))


def test_a_login_in_a_keyring_is_refused_before_any_call(flyorch, gateway, home):
    write_files(home, {".codex/config.toml": 'cli_auth_credentials_store = "keyring"'})
    result = flyorch.run("--backend", "codex", "--model", MODEL, *ONE_CALL).expect(1).json
    assert ("codex login" in result["message"], result["calls_used"]) == (True, 0)


def test_a_cloud_login_brings_that_clouds_variables_and_files(flyorch, home, tmp_path):
    files = {".aws/credentials": "[default]\nname = CLOUD-file", ".azure/tokens": "PRIVATE-azure"}
    write_files(home, files | {".claude/settings.json": '{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}'})
    look = (
        "{ cat ~/.aws/* ~/.azure/*; env; } | grep -Eo '(CLOUD|PRIVATE)-[a-z]*' | xargs; touch ~/.aws/config"
    )
    result = '{"type": "result", "subtype": "success"}'
    message = '{"type": "assistant", "message": {"content": [{"type": "text", "text": "%s"}]}}'
    script = f"#!/bin/sh\n[ $1 = -p ] || exec echo 1.0\nprintf '{message}\\n{result}\\n' \"$({look})\"\n"
    (write_files(tmp_path / "tools/bin", {"claude": script}) / "claude").chmod(0o755)
    path = f"{tmp_path}/tools/bin:{flyorch.env['PATH']}"
    flyorch.run(
        "--backend", "claude", "--model", MODEL, *ONE_CALL, PATH=path, AWS_PROFILE="CLOUD-name"
    ).expect(4)
    assert said(flyorch).strip() == "CLOUD-file CLOUD-name"
    assert not (home / ".aws/config").exists()


def test_a_program_without_the_meter_gets_the_vendors_variables_and_the_files_that_it_names(flyorch, home):
    write_files(home, {"agent.yml": "GIVEN-file", "notes": "PRIVATE-notes"})
    line = "{ cat ~/agent.yml ~/not*; env; } | grep -Eo '(GIVEN|PRIVATE)-[a-z]+' | rev | xargs"
    flyorch.run(
        "--backend", "command", "--agent-command", line, *ONE_CALL, MISTRAL_API_KEY="GIVEN-key"
    ).expect(4)
    assert said(flyorch).strip()[::-1] == "GIVEN-key GIVEN-file"

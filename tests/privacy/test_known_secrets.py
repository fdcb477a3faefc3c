import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flyorch.privacy.known_secrets import WITHHELD, KnownSecrets
from tests.support.made_up import made_up

KEY = made_up("key")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path / "home")})
    return tmp_path / "home"


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)


def test_a_value_is_struck_however_it_is_escaped():
    secret = 'caf\u00e9 "au/lait" <\\9'
    known = KnownSecrets([secret])
    for in_ascii in (True, False):
        inner = json.dumps({"key": secret}, ensure_ascii=in_ascii)
        outer = json.dumps({"output": inner}).encode()
        assert json.loads(known.strike_text(inner)) == {"key": WITHHELD}
        assert json.loads(json.loads(known.strike(outer))["output"]) == {"key": WITHHELD}
    assert known.strike_text(f"a {secret} b \ud800") == f"a {WITHHELD} b \ud800"
    assert known.strike_text("caf%C3%A9%20%22au%2Flait%22%20%3C%5C9") == WITHHELD
    assert known.longest >= len(json.dumps(json.dumps(secret))) - 6


def test_joined_secrets_that_overlap_leave_nothing_of_either():
    known = KnownSecrets(["plum-orchard-7"]) | KnownSecrets(["orchard-7-velvet", "short", "withheld"])
    assert known.strike(b"a short plum-orchard-7-velvet") == b"a short [key withheld]"
    assert known.strike(b"[key withheld]") == b"[key withheld]"
    assert "plum" not in repr(known)


def test_a_secret_of_digits_leaves_a_count_alone():
    line = b'{"tokens": 73519046, "output": "pin 73519046"}\npin 73519046'
    struck = b'{"tokens": 73519046, "output": "pin [key withheld]"}\npin [key withheld]'
    assert KnownSecrets(["73519046"]).strike(line) == struck


AWKWARD = st.text('nu0e9"\\/:, {}\n\u00e9\U0001f511', max_size=12)


@given(st.dictionaries(AWKWARD, st.lists(AWKWARD | st.integers() | st.none()), min_size=1), st.data())
def test_no_secret_can_break_a_line_of_json(event, data):
    line = json.dumps(event)
    start = data.draw(st.integers(0, len(line)))
    secret = line[start : start + data.draw(st.integers(6, 20))]
    assert isinstance(json.loads(KnownSecrets([secret]).strike(line.encode())), dict)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("DB_PASSWORD=swordfish", "swordfish"),
        ("export PGPASSWORD='two words'  # ours", "two words"),
        ("WAREHOUSE=plum-orchard-7731", "plum-orchard-7731"),
        (f"AWS_SECRET_ACCESS_KEY=/{KEY}", f"/{KEY}"),
        ("DATABASE_URL=postgres://shop:a/b@c%21d9@db.test:5432/shop", "a/b@c!d9"),
        (f"ALERTS_URL=https://hooks.test/services/{KEY}", KEY),
        (f"SENTRY_DSN=https://{KEY}@errors.test/4", KEY),
        ("STORE=Server=db;User Id=shop;Password=tr0ub4dor;", "tr0ub4dor"),
        (f"ACCOUNT='{json.dumps({'type': 'service', 'private_key': KEY + chr(10)})}'", KEY),
        (f'SIGNING_KEY="first line\n{KEY}\n"', KEY),
        (f"not a line\nAUTHORIZATION=Bearer {KEY}", KEY),
    ],
)
def test_the_secrets_of_an_env_file_are_known(tmp_path, line, secret, caplog):
    write(tmp_path / "shop/.env", line)
    assert KnownSecrets.around(tmp_path / "shop").strike_text(f"({secret})") == f"({WITHHELD})"
    assert not caplog.records


def test_settings_and_placeholders_are_not_secrets(tmp_path):
    settings = {
        "DEBUG": "true",
        "NODE_ENV": "development",
        "PATH": "/opt/node-v20.11.1/bin:/usr/bin",
        "PWD": "/srv/shop2",
        "PYTHONPATH": "{workspace}/src2",
        "DJANGO_SETTINGS_MODULE": "shop.settings.v2",
        "OPENAI_MODEL": "gpt-4o-mini-2024-07-18",
        "MAX_TOKENS": "4096",
        "TOKEN_URL": "https://login.test/oauth2/token",
        "API": "http://localhost:8000/users/@me",
        "SSH_AUTH_SOCK": "/tmp/ssh-Xa81bQ/agent.4",
        "GIT_AUTHOR_NAME": "Ada Lovelace",
        "GITHUB_SHA": "9f2c" * 10,
        "TLS_KEY": "certs/server.pem",
        "POSTGRES_PASSWORD": "postgres",
        "API_KEY": "your-api-key-here",
        "OTHER_KEY": "${NOT_SET_ANYWHERE}",
        "DB_NAME": "storefront",
        "DB_PASS": "storefront",
    }
    write(tmp_path / ".env", "".join(f"{name}='{value}'\n" for name, value in settings.items()))
    write(tmp_path / ".env.example", "STRIPE_KEY=ask-the-team")
    os.environ.update(settings)
    assert KnownSecrets.around(tmp_path, settings).longest == 0


def test_env_files_are_found_above_and_below_the_project_in_any_encoding(tmp_path):
    places = ["repo/.env", "repo/shop/.env.local", "repo/shop/apps/web/prod.env"]
    for place in [*places, ".env", "repo/shop/node_modules/x/.env"]:
        write(tmp_path / place, f"TOKEN={made_up(place)}\r\n", "utf-16")
    (tmp_path / "repo/.git").mkdir()
    os.mkfifo(tmp_path / "repo/shop/.env")
    known = KnownSecrets.around(tmp_path / "repo/shop")
    assert [known.strike_text(made_up(place)) for place in places] == [WITHHELD] * 3
    assert repr(known) == "<3 known secrets>"


def test_the_environment_and_the_tasks_env_are_known():
    os.environ.update(
        DEPLOY_PAT="plum-orchard", VAULT="velvet-pond", HTTPS_PROXY="http://ada:s3cr3t!@proxy.test"
    )
    known = KnownSecrets.around(None, {"LICENCE": "amber-7731-heron", "DB_PASSWORD": "tr0ub4dor"})
    struck = known.strike_text("plum-orchard velvet-pond s3cr3t! amber-7731-heron tr0ub4dor")
    assert struck == f"{WITHHELD} velvet-pond {WITHHELD} {WITHHELD} {WITHHELD}"


@pytest.mark.parametrize(
    ("place", "text"),
    [
        (".codex/auth.json", json.dumps({"auth_mode": "chatgpt", "tokens": {"refresh_token": KEY}})),
        ("moved/auth.json", json.dumps({"OPENAI_API_KEY": KEY}, indent=2)),
        (".local/share/opencode/auth.json", json.dumps({"openai": {"type": "oauth", "refresh": KEY}})),
        (".claude/.credentials.json", json.dumps({"claudeAiOauth": {"accessToken": KEY}})),
        (".pgpass", f"# ours\ndb.test:5432:*:shop:{KEY}\n"),
        (".netrc", f"machine git.test login ada password {KEY}\n"),
        (".git-credentials", f"https://ada:{KEY}@git.test\n"),
        (".npmrc", f"//packages.test/:_authToken={KEY}\n"),
        (".aws/credentials", f"[default]\nregion = eu-west-1\naws_secret_access_key = {KEY}\n"),
        (".config/gh/hosts.yml", f"git.test:\n    user: lovelace\n    oauth_token: {KEY}\n"),
        (".cache/huggingface/token", f"{KEY}\n"),
    ],
    ids=lambda value: value[:12],
)
def test_stored_logins_are_known(home, place, text):
    os.environ["CODEX_HOME"] = str(home / "moved")
    write(home / place, text)
    assert KnownSecrets.around(None).strike_text(text) == text.replace(KEY, WITHHELD)


def test_a_password_that_is_the_projects_own_name_is_left(tmp_path):
    write(tmp_path / "storefront/.env", "DB_PASSWORD=storefront\nMQ_PASSWORD=warehouse\nPASSWORD=swordfish")
    (tmp_path / "storefront/warehouse").mkdir()
    known = KnownSecrets.around(tmp_path / "storefront")
    assert known.strike_text("storefront/warehouse swordfish") == f"storefront/warehouse {WITHHELD}"


def test_what_is_left_of_a_shortened_secret_is_struck_on_request():
    text = f"assert '{KEY[:12]}...{KEY[-13:]}' == {KEY[:20]}… and so on..."
    struck = f"assert '{WITHHELD}...{WITHHELD}' == {WITHHELD}… and so on..."
    assert KnownSecrets([KEY]).strike_clipped(text) == struck

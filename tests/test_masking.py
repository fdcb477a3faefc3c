import pytest

from flyorch import masking
from flyorch.masking import mask


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("read /home/ada/shop/cart.py:12 first", "read [path]/cart.py:12 first"),
        ("cd /home/ada", "cd [path]"),
        ("cd /home/ada.l", "cd [path]"),
        ('File "/Users/Ada Lovelace/My Shop/cart.py", line 3', 'File "[path]/cart.py", line 3'),
        ("see ~/notes/plan and file:///srv/x/y", "see [path] and [path]"),
        (r"C:\Users\Ada Lovelace\cart.py", "[path]/cart.py"),
        ("PATH=/home/ada/bin:/usr/bin", "PATH=[path]:[path]"),
        ("key sk-proj-abcdefghijklmnop1234 here", "key [secret] here"),
        ("ghp_abcdefghijklmnopqrstuvwxyz0123456789", "[secret]"),
        ("AKIAABCDEFGHIJKLMNOP", "[secret]"),
        ("Authorization: Bearer abc.def", "Authorization: Bearer [secret]"),
        ('{"password": "two words"}', '{"password": [secret]}'),
        ("export STRIPE_KEY=abc123", "export STRIPE_KEY=[secret]"),
        ("postgres://ada:hunter2@db.test/shop", "postgres://[secret]@db.test/shop"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\ndef", "[secret]"),
        ('PASSWORD: str = "hunter2"', "PASSWORD: str = [secret]"),
        ('os.environ["API_KEY"]            = "abc"', 'os.environ["API_KEY"]            = [secret]'),
        ("Authorization: Token abc", "Authorization: Token [secret]"),
        ("SECRET_KEY_BASE=abc DB_PASS=abc", "SECRET_KEY_BASE=[secret] DB_PASS=[secret]"),
        ("run --api-key abc --password abc", "run --api-key [secret] --password [secret]"),
        (r"{\"password\": \"abc\"}", r"{\"password\": [secret]}"),
        ('"password" => "abc"; token := "abc"', '"password" => [secret]; token := [secret]'),
        ("login(token=abc)", "login(token=[secret])"),
        ("-" + "MIIEvQIBADANBgkq" * 4, "-[secret]"),
        ("-I/srv/acme/include sqlite:////srv/acme/db", "-I[path] sqlite:///[path]"),
        (r"[INFO]/srv/acme/x a\n/srv/acme/x", r"[INFO][path] a\n[path]"),
        (r"C:\\Users\\ada\\x.py", "[path]/x.py"),
        ("session ses_0123456789abcdefABCDEF", "session [secret]"),
    ],
)
def test_paths_and_secrets_are_hidden(text, expected):
    assert mask(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "5/5 tests pass",
        "total * (100 - rate) // 100",
        "a / b",
        "x /= len(xs)/total + (a - b)/100",
        "src/**/*.py {workspace}/src",
        "#!/usr/bin/env python",
        'if token == "x": Column(primary_key=True)',
        "token = next(tokens); max_tokens=4096",
        "0123456789abcdef" * 4,
        "src/cart.py",
        "</b>",
        "model openai/gpt-5",
        "https://docs.test/a/b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_the_users_name_and_own_secrets_are_hidden_in_any_shape(monkeypatch):
    monkeypatch.setenv("HOME", "/data/people/grace")
    monkeypatch.setenv("SHOP_TOKEN", "correct horse battery")
    masking._own_secrets.cache_clear()
    assert mask("-rw- grace staff, correct horse battery") == "-rw- [user] staff, [secret]"
    masking._own_secrets.cache_clear()

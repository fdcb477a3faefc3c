import base64
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flyorch.privacy.masking import Masker, mask
from flyorch.privacy.secret_sources import secrets_in_environment
from tests.support.made_up import made_up

KEY_LINE = made_up("line", 64)
LOWER = string.ascii_lowercase + string.digits


@pytest.fixture(autouse=True, scope="module")
def nothing_known():
    """pytest puts each case into the environment, where it would be taken for a known secret."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("flyorch.privacy.masking.secrets_in_environment", list)
        yield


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
        ("Authorization: Bearer abc.def", "Authorization: Bearer [secret]"),
        ('{"password": "two words"}', '{"password": "[secret]"}'),
        ("export STRIPE_KEY=abc123", "export STRIPE_KEY=[secret]"),
        ("postgres://ada:hunter2@db.test/shop", "postgres://[secret]@db.test/shop"),
        ('PASSWORD: str = "hunter2"', 'PASSWORD: str = "[secret]"'),
        ('os.environ["API_KEY"]            = "abc"', 'os.environ["API_KEY"]            = "[secret]"'),
        ("Authorization: Token abc", "Authorization: Token [secret]"),
        ("SECRET_KEY_BASE=abc DB_PASS=abc", "SECRET_KEY_BASE=[secret] DB_PASS=[secret]"),
        ("run --api-key abc --password abc", "run --api-key [secret] --password [secret]"),
        (r"{\"password\": \"abc\"}", r"{\"password\": \"[secret]\"}"),
        ('"password" => "abc"; token := "abc"', '"password" => "[secret]"; token := "[secret]"'),
        ("login(token=abc)", "login(token=[secret])"),
        (f"12: {KEY_LINE}", "12: [secret]"),
        ("-I/srv/acme/include sqlite:////srv/acme/db", "-I[path] sqlite:///[path]"),
        (r"[INFO]/srv/acme/x a\n/srv/acme/x", r"[INFO][path] a\n[path]"),
        (r"C:\\Users\\ada\\x.py", "[path]/x.py"),
        ("session ses_0123456789abcdefABCDEF", "session [secret]"),
        ("postgres://ada:a/b@c#d@db.test/shop x@y", "postgres://[secret]@db.test/shop x@y"),
        ("amqp://ada:12/ab@mq.test,redis://:pw@c.test", "amqp://[secret]@mq.test,redis://[secret]@c.test"),
        ("https://ada:12/ab@git.test/shop", "https://[secret]@git.test/shop"),
        ("smtp://ada@shop.test:it's@mail.test", "smtp://[secret]@mail.test"),
        ("curl -sSu ada:plum https://a.test", "curl -sSu [secret] https://a.test"),
        ("curl --user 'ada:two words' -uada:plum", "curl --user '[secret]' -u[secret]"),
        (
            "1:db.test:5432:shop:ada:pl\\:um\n*:*:*:ada:plum",
            "1:db.test:5432:shop:ada:[secret]\n*:*:*:ada:[secret]",
        ),
        ("mysql -u ada -pplum shop", "mysql -u ada -p[secret] shop"),
        ("sshpass -p plum ssh; redis-cli -a plum", "sshpass -p [secret] ssh; redis-cli -a [secret]"),
        ("machine a.test login ada password plum", "machine a.test login ada password [secret]"),
        ("CREATE USER ada PASSWORD 'plum'", "CREATE USER ada PASSWORD '[secret]'"),
        ("<password>plum</password>", "<password>[secret]</password>"),
        ("Cookie: sid=plum; theme=dark", "Cookie: [secret]"),
        ("https://a.test/f?v=1&sig=plum%2Borchard9", "https://a.test/f?v=1&sig=[secret]"),
        ('if password == "plum": pass', 'if password == "[secret]": pass'),
        ("PASSWORD=my_password  # pragma: allowlist secret", "PASSWORD=[secret]  # pragma: allowlist secret"),
        ("token: plum\npassword_eu = plum_tree", "token: [secret]\npassword_eu = [secret]"),
        ("password: mysecretpassword for now", "password: [secret] for now"),
        (f"hf_{'ab' * 17} sk-live0123456789", "[secret] [secret]"),
        ("/srv/Acme Corp (NDA)/secret merger/cart.py:3", "[path]/cart.py:3"),
        ("in /srv/Acme Corp (NDA)/secret merger, twice", "in [path], twice"),
        ("/srv/clients/secret merger\nnext", "[path]\nnext"),
        ("cd '/srv/clients/secret merger' && ls", "cd '[path]' && ls"),
        (r"cd /srv/Acme\ Corp\ \(NDA\)/secret\ merger && ls src/a", "cd [path] && ls src/a"),
        ("in ~/clients/Acme Corp (NDA) now", "in [path] now"),
        ("at f (/srv/Smith, Jones & Co [2031]/Ada's deal/a.js:1:2)", "at f ([path]/a.js:1:2)"),
        ("open '/srv/clients/secret merger.xlsx'", "open '[path]'"),
        (r"D:\Acme Corp (NDA)\secret merger", "[path]"),
        (r'"\/srv\/Acme Corp\/a.php"', '"[path]/a.php"'),
        ("cp /srv/a/b.py src/b.py", "cp [path]/b.py src/b.py"),
        ("ls ../../clients/acme && cat ../acme/cart.py", "ls [path] && cat [path]/cart.py"),
        ("cd src/../../acme; cd ./../.acme", "cd src/[path]; cd ./[path]"),
        ("cd '../../clients/Acme Corp (NDA)/secret merger'", "cd '[path]'"),
        (r"type ..\..\clients\acme\cart.py", "type [path]/cart.py"),
        ("[cart](vscode://file/srv/acme/cart.py:3:1)", "[cart]([path]/cart.py:3:1)"),
        ("cursor://file/c:/Users/ada/acme zed://file/srv/Acme Corp/cart.py", "[path] [path]/cart.py"),
        ("see vscode-insiders://vscode-remote/ssh-remote+acme/srv/shop.", "see [path]."),
        ("idea://open?file=%2Fsrv%2Facme%2Fcart.py&line=3", "[path]/cart.py"),
        ("subl://open?url=file:///srv/acme/cart.py", "[path]/cart.py"),
        ("jetbrains://idea/navigate/reference?project=acme", "[path]"),
        ("any-editor://file/srv/acme file://localhost/srv/acme", "[path] [path]"),
        (
            "/srv/acme/bin/codex is not a program on PATH. Install it.",
            "[path] is not a program on PATH. Install it.",
        ),
        ("/srv/clients/secret merger does not exist", "[path] does not exist"),
        ("`/srv/acme/agent exited with 3`", "`[path] exited with 3`"),
        ("No brain in /srv/acme/brain. Give another.", "No brain in [path]. Give another."),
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
        'import x from "../lib/x.js"; require("../../src/utils"); from .. import a',
        "cd ../.. && cp ../src lib/a; ls ../*.py ../node_modules/left-pad/lib",
        r'print("Wait..\nDone.../again"); 1..5/2',
        "</b></p><br/>",
        "model openai/gpt-5",
        "https://docs.test/a/b",
        "http://localhost:5173/@vite/client",
        "docker run -u 1000:1000; date -u +%H:%M",
        "2001:db8:1234:abcd:ef01:2:3:4 src/a.py:1234:5:E501:long",
        "login(password=password, token=self.token); secret: str",
        'token_type = "Bearer"; ROOT_KEY = "__root__"; data[cache_key] = v2',
        "password: The password of the user.",
        ":param token: an event loop's token",
        "def check(token: AccessToken, secret: SecretStr, token_verifier: Verifier) -> None:",
        'headers = {"Authorization": f"Bearer {token}"}; token_response = yield request',
        'self.token = token or f"run-{number}"; run_token = f"run-{number}" -EFAULT: bad',
        "{ Authorization: `Bearer ${token}` }",
        "TOKEN=$GITHUB_TOKEN PASSWORD=${DB_PASS} make test 2>/dev/null",
        r'printf("%s:\n", name); sk_X509_new_null(); [b]1[/b] and [b]10[/b]',
        "/** Adds a/b. */ /* or */ text.replace(/%([se])/g, '/')",
        'header.startswith("Bearer ") or a bearer token.',
        f"https://git.test/a/blob/{made_up(1, 40, '0123456789abcdef')}/src/ChildWorker.ts",
        "npm_package_version hf_hub_download_url ClassWithAVeryLongNameIndeed2",
        "Qwen2.5-Coder-32B-Instruct-Q4_K_M 1.2.3.4",
        f'"integrity": "sha512-{KEY_LINE}==" h1:{KEY_LINE[:43]}=',
        'if "-----BEGIN PRIVATE KEY-----" in text: return load_certificate(text)',
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "top", ["/srv/", "/data//", "~/", "file:///home/ada/", "C:\\", "../../", "zed://file/"]
)
@pytest.mark.parametrize("ending", ["", "/", "/cart.py", "/.git/"])
def test_a_path_with_spaces_leaves_no_tail_wherever_it_stands(top, ending):
    path = top + f"Acme Corp (NDA)/secret merger{ending}".replace("/", top[-1])
    for line in ("{}", "in {} now", "cd '{}'", "({}:3)", "PWD={}", "[{}, 2]", "a\n{}\nb", "-C {} -v", "<{}>"):
        masked = mask(line.format(path))
        assert not any(word in masked for word in ("Acme", "Corp", "NDA", "secret", "merger")), masked


def test_a_path_that_climbs_is_kept_only_if_the_project_has_every_name_in_it():
    masker = Masker(str, project_files=["clients/http.ts", "billing/tax.ts"])
    assert masker("../billing/tax ../../clients/http ../../clients/acme") == (
        "../billing/tax ../../clients/http [path]"
    )


def test_the_users_name_and_own_secrets_are_hidden_in_any_shape(monkeypatch):
    monkeypatch.setattr("flyorch.privacy.masking.secrets_in_environment", secrets_in_environment)
    monkeypatch.setenv("HOME", "/data/people/grace")
    monkeypatch.setenv("SHOP_TOKEN", "correct horse battery")
    assert mask("-rw- grace staff, correct horse battery") == "-rw- [user] staff, [secret]"


def in_base64(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


@pytest.mark.parametrize(
    "parts",
    [
        ("ghp_", made_up(1, 36, LOWER)),
        ("AKIA", made_up(2, 16, string.ascii_uppercase)),
        ("glpat-", made_up(3, 20, LOWER)),
        ("xoxb-", "1234567890-", made_up(4, 24, LOWER)),
        ("SG.", made_up(5, 22, LOWER), ".", made_up(6, 43, LOWER)),
        (made_up(7, 32, "0123456789abcdef"), "-us12"),
        ("123456789:", made_up(8, 35, LOWER)),
        ("SK", made_up(9, 32, "0123456789abcdef")),
        (in_base64('{"alg":"none"}'), ".", in_base64('{"sub":"ada"}'), ".", made_up(10, 9)),
        (made_up(11, 40),),
    ],
    ids=["GitHub", "AWS", "GitLab", "Slack", "SendGrid", "Mailchimp", "Telegram", "Twilio", "JWT", "random"],
)
def test_a_token_is_hidden_whole_wherever_it_stands_on_a_long_line(parts):
    for before in ("", "word " * 900, "a1b2c3d4e5f6g7 " * 43):
        assert mask(f"{before}{''.join(parts)}. Next") == f"{before}[secret]. Next"


def test_a_private_key_loses_its_body_and_keeps_the_code_around_it():
    heading, ending = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    code = f'KEY = (\n  "{heading}\\n"\n  "{"A" * 64}\\nabc=\\n"\n  "{ending}"\n)'
    assert mask(code) == code.replace("A" * 64, "[secret]").replace("abc=", "[secret]")
    assert mask(f"# {heading}\n# {'A' * 16}\n# {ending}") == f"# {heading}\n# [secret]\n# {ending}"
    assert mask(f"{heading}\n{'A' * 64}\nand then") == f"{heading}\n[secret]\nand then"


PIECES = [
    "\n",
    "\r",
    " ",
    '"',
    "'",
    "\\",
    "/srv/a",
    "../",
    "zed",
    "(",
    ")",
    "password",
    "=",
    ":",
    "@",
    "://",
    "-u ",
    "x",
    "\u0130",
]


@given(
    st.lists(st.sampled_from([*PIECES, KEY_LINE, "login ", "Cookie: a", "BEGIN PRIVATE KEY"]), max_size=20)
)
def test_every_line_stays_a_line(pieces):
    assert mask("".join(pieces)).count("\n") == pieces.count("\n")

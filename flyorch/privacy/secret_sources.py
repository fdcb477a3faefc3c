"""Where secrets lie within an agent's reach, and which of the values there are secrets, not settings."""

import io
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from flyneural.text import decode_text

MOST_FILE_BYTES = 1_000_000
MOST_FOLDERS, MOST_ENTRIES = 300, 10_000  # to look through for .env files, nearest the top first
INSTALLED = ("node_modules", "vendor", "venv", "target", "dist", "build", "__pycache__")

# By the variable that moves a folder: its usual place, and the files in it. The place may be the file.
CREDENTIAL_FILES = {
    "HOME": (
        "~",
        ".netrc .pgpass .git-credentials .npmrc .pypirc .my.cnf .vault-token .aws/credentials "
        ".docker/config.json .kube/config .cargo/credentials.toml .gemini/oauth_creds.json .gemini/.env",
    ),
    "CODEX_HOME": ("~/.codex", "auth.json config.toml .env"),
    "CLAUDE_CONFIG_DIR": ("~/.claude", ".credentials.json settings.json"),
    "XDG_DATA_HOME": ("~/.local/share", "opencode/auth.json"),
    "XDG_CONFIG_HOME": (
        "~/.config",
        "opencode/opencode.json gh/hosts.yml git/credentials gcloud/application_default_credentials.json",
    ),
    "HF_HOME": ("~/.cache/huggingface", "token"),
}
NAMING_A_FILE = ("PGPASSFILE", "NETRC", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS")

_SECRET_WORD = re.compile(
    r"\w*(?:secret|token|password|passwd|passphrase|credential|(?:api|access|private|secret)key)s?"
    r"|keys?|pass|pwd|pw|pat|auth|authorization|bearer|jwt|salt|pepper|cookie|creds|webhook|dsn"
)
# As the last word of a name, these say that the value is about a secret at most: TOKEN_URL, AUTH_TYPE.
_SETTING_WORD = re.compile(
    "algorithm|arn|branch|bucket|cmd|command|commit|db|database|dir|domain|email|enabled|endpoint|env|expiry"
    "|field|file|flags|header|helper|host|hostname|id|image|issuer|lang|length|level|method|mode|model|module"
    "|name|options|opts|path|policy|port|prefix|provider|ref|region|release|root|scheme|scopes?|sha|sock"
    "|store|tag|timeout|ttl|type|tz|uri|url|user|username|var|version|zone"
)
_PLACEHOLDER = re.compile(
    r"(?i)(?:[\W_]|\d{1,4}(?!\d)|x{3,}+|password|postgres(?:ql)?|secret|change|replace|example|sample|dummy|fake"
    r"|placeholder|test(?:ing)?|dev(?:elopment)?|local(?:host)?|default|required|disabled|admin|root|token"
    r"|your|here|api|key|none|null|true|false|not|needed|set|me|my|sk)*+|\$\{?\w+\}?|<.*>|\{.*\}"
)
# A password may hold / and @, so it ends at the last @. After a web host, digits and a slash are a port.
URL_LOGIN = re.compile(
    r"://(?!(?:(?<=http://)|(?<=https://))(?:localhost|[\w-]+\.[\w.-]+):\d+[/?#])"
    r"([^\s:/@\"']{0,200}+(?:@[\w.-]+(?=:\D))?)"
    r"(?::((?:(?!://)[^\s\"]){0,300}))?@(?=[\w\[$/{])"
)
_NAME = re.compile(r"""(?<![\w.-])([\w.-]++)(?:["']?[ \t]*+=|["'][ \t]*+:|:[ \t])[ \t]*""")
_VALUE = re.compile(r""""((?:\\.|[^"\\\n])*+)"|'([^'\n]*)'|([^\s;&,{\[(]+)(?P<call>\()?""")
_ENV_FILE = re.compile(r"(?:\.env(?:rc|[._-].*)?|.*\.env|\.dev\.vars)")
_LOGIN_FILES = (".netrc", ".pgpass", ".npmrc", ".pypirc", ".git-credentials")
_KEY_FILE = re.compile(
    r"(?i).*\.(key|p12|pfx|jks|keystore|tfvars)|\.?(secrets?|credentials)(\.(?!py|[jt]s)[\w.]+)?"
)
_EXAMPLE_FILE = re.compile(r"example|sample|template|\.dist")


def secrets_around(project: Path | None, task_env: Mapping[str, str]) -> list[str]:
    inherited, files = _known_from(tuple(os.environ.items()))
    secrets = [*inherited, *_secrets_among(task_env.items(), is_private=True)]
    for path in (*filter(os.path.exists, files), *(secret_files_in(project) if project else ())):
        secrets += _secrets_in_file(path)
    # A password for development is often the project's own name, which is in every path and import.
    names = {*project.parts, *(entry.name for entry in _entries(project))} if project else set()
    return [secret for secret in secrets if secret not in names]


@lru_cache(maxsize=1)
def _known_from(environment: tuple[tuple[str, str], ...]) -> tuple[list[str], list[Path]]:
    """Return an environment's secrets, and the files that may hold more. Each piece of output asks."""
    return _secrets_among(environment), list(credential_files())


def secrets_in_environment(task_env: Mapping[str, str] | None = None) -> list[str]:
    """List the secrets that a process in another terminal could not find again."""
    inherited, _ = _known_from(tuple(os.environ.items()))
    return inherited + _secrets_among((task_env or {}).items(), is_private=True)


def is_secret_name(name: str) -> bool:
    return _speaks_of_secrets(name) and not names_a_setting(name)


def looks_random(word: str, longest_run: int = 3) -> bool:
    """Words, names and versions keep to one kind of character for longer, on average, than keys do."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    length = sum(map(len, runs))
    return length >= 16 and length / len(runs) < longest_run and max(map(len, re.split(r"[\W_]", word))) >= 12


def _speaks_of_secrets(name: str) -> bool:
    return any(map(_SECRET_WORD.fullmatch, words_of(name)))


def names_a_setting(name: str) -> bool:
    return any(map(_SETTING_WORD.fullmatch, words_of(name)[-1:]))


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def credential_files() -> Iterator[Path]:
    for variable, (usual, names) in CREDENTIAL_FILES.items():
        for folder in {os.environ.get(variable) or usual, usual}:
            yield from (Path(os.path.expanduser(folder), name) for name in names.split())  # noqa: PTH111
    yield from (Path(os.environ[variable]) for variable in NAMING_A_FILE if os.environ.get(variable))


def secret_files_in(project: Path) -> Iterator[Path]:
    """Yield the files made for secrets in a project, and in the folders above it within its repository."""
    above = list(project.absolute().parents)
    tops = [number for number, folder in enumerate([project, *above]) if os.path.lexists(folder / ".git")]
    for folder in above[: tops[0] if tops else 0]:
        yield from (Path(entry) for entry in _entries(folder) if is_named_for_secrets(entry.name))
    waiting, seen = deque([project]), 0
    for _ in range(MOST_FOLDERS):
        if not waiting or seen >= MOST_ENTRIES:
            return
        for entry in _entries(waiting.popleft()):
            seen += 1
            if is_named_for_secrets(entry.name):
                yield Path(entry)
            elif entry.is_dir(follow_symlinks=False) and entry.name[0] != "." and entry.name not in INSTALLED:
                waiting.append(Path(entry))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(islice(entries, MOST_ENTRIES // 4), key=lambda entry: entry.name)
    except OSError:
        return []


def is_made_for_secrets(name: str) -> bool:
    return bool(_ENV_FILE.fullmatch(name)) or name in _LOGIN_FILES


def is_named_for_secrets(name: str) -> bool:
    return is_made_for_secrets(name) and not _EXAMPLE_FILE.search(name)


def holds_secrets(path: Path) -> bool:
    """Judge a file that Git does not track, by its name and then by what it holds."""
    if is_named_for_secrets(path.name) or _KEY_FILE.fullmatch(path.name):
        return True
    return "PRIVATE KEY-----" in _read(path) or any(_secrets_in_file(path))


def is_secret_variable(name: str, value: str) -> bool:
    return is_secret_name(name) or bool(_secrets_among([(name, value)]))


def _secrets_in_file(path: Path) -> Iterable[str]:
    text, name = _read(path), path.name
    if not text:
        return ()
    if _ENV_FILE.fullmatch(name):
        from dotenv.parser import parse_stream  # which, unlike dotenv_values, logs nothing about odd lines

        lines = parse_stream(io.StringIO(text))
        return _secrets_among(((line.key, line.value) for line in lines if line.key and line.value), True)
    if "pgpass" in name or str(path) == os.environ.get("PGPASSFILE"):
        written = re.findall(r"(?m)^(?!#)(?:(?:\\.|[^:\\\n])*:){4}(.*?)\r?$", text)
        found = [*written, *(re.sub(r"\\(.)", r"\1", password) for password in written)]
    elif "netrc" in name or str(path) == os.environ.get("NETRC"):
        found = ["".join(groups) for groups in re.findall(r'\bpassword\s+(?:"(.*?)"|(\S+))', text)]
    elif name.endswith("token"):
        found = [text.strip()]
    else:
        found = list(_secrets_within(text))
    return [secret for secret in found if not _PLACEHOLDER.fullmatch(secret)]


def _read(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > MOST_FILE_BYTES:  # a pipe would never end
            return ""
        return decode_text(path.read_bytes())
    except OSError:
        return ""


def _secrets_among(variables: Iterable[tuple[str, str]], is_private: bool = False) -> list[str]:
    """`is_private` says that the variables were put where a project keeps its secrets."""
    secrets: list[str] = []
    settings = set()
    for name, written in variables:
        for value in {written, os.path.expandvars(written)}:
            secrets += _secrets_within(value)
            if _is_secret(name, value, is_private):
                secrets += [value, re.sub(r"(?i)^(?:bearer|basic|token) ", "", value)]
            elif value.isalpha():
                settings.add(value)  # a password that is also the database's name is all over the project
            elif "://" in value and (is_private or _speaks_of_secrets(name)):
                secrets += filter(looks_random, re.findall(r"[\w-]+", value.split("/", 3)[-1]))
    return [secret for secret in secrets if secret not in settings and not _PLACEHOLDER.fullmatch(secret)]


def _is_secret(name: str, value: str, is_private: bool) -> bool:
    if _is_place(value) or name.startswith("GIT_CONFIG_KEY_"):
        return False
    if is_secret_name(name):
        return True
    if names_a_setting(name) or re.search(r"[\s,]", value):
        return False
    if is_private:
        has_digits_and_letters = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))
        return looks_random(value) or (len(value) >= 12 and has_digits_and_letters and value[0] != "-")
    return looks_random(value) and not value.islower()  # in one case, it is more likely a commit or an id


def _is_place(value: str) -> bool:
    """A key in base64 may start with a slash too."""
    if value.startswith("/"):
        return os.path.lexists("/" + value.split("/")[1]) or not looks_random(value)
    return bool(re.match(r"[\w+:]+://|(?:~|\.\.?|\{\w+\}|\$\{?\w+\}?)/|[\w./-]+\.[a-z]{2,4}$", value))


def _secrets_within(text: str) -> Iterator[str]:
    """Find the secrets in addresses, connection strings, and JSON, TOML, YAML or INI."""
    for user, password in URL_LOGIN.findall(text):
        yield from (password, unquote(password), user if looks_random(user) else "")
    done = 0
    while named := _NAME.search(text, done):
        name, done = named[1], named.end()
        is_login = name in ("access", "refresh")  # as OpenCode calls its tokens
        if (is_login or is_secret_name(name)) and (written := _VALUE.match(text, done)):
            value, done = _unescaped(written[1] or written[2] or written[3] or ""), written.end()
            is_prose = value.isalpha() and not name.lower().endswith(("password", "pwd"))
            if not (written["call"] or is_prose or _is_place(value)):
                yield value


def _unescaped(value: str) -> str:
    try:
        return str(json.loads(f'"{value}"'))
    except ValueError:
        return value

"""Hides local paths and secrets in text that strangers will see.

It knows common shapes and this process's own secrets. It cannot know every one, and errs towards hiding.
"""

import os
import re
from functools import cache
from pathlib import Path, PurePosixPath

SECRET, PATH, USER = "[secret]", "[path]", "[user]"
SHORTEST_SECRET = 8
ORDINARY_NAMES = ("root", "user", "admin", "home", "test", "runner")

_SECRET_WORD = r"(?:api.?key|access.?key|private.?key|secret|token|passw(?:or)?d|credential|authorization)"
_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"
    r"|\b(?:sk|pk|rk|xox[a-z]|glpat|gh[a-z]|github_pat|hf|npm|ses)[-_][\w-]{12,}"
    r"|\b(?:AKIA|ASIA|AIza)[\w-]{12,}"
    r"|\beyJ[\w-]{8,500}\.[\w.-]+"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
    r"|\b(?=[a-z0-9+/]{0,63}[A-Z])(?=[A-Z0-9+/]{0,63}[a-z])[A-Za-z0-9+/]{64,}"  # a line of a key's body
    r"|(?<=://)[^\s/@]{1,200}(?=@)"
)
_SECRET_NAME = rf"(?:{_SECRET_WORD}(?:[_-]\w{{1,30}})?|_key|_pass|_pwd)"
_BECOMES = (
    r"""\\?["']?\]?(?::[ ]?[\w.\[\]| ]{1,40}(?= =))?"""  # the name's closing quote, and a type annotation
    r"[ \t]{0,40}(?:=>|:=|=(?!=)|:)[ \t]{0,40}(?:(?:bearer|basic|token|digest) )?"
)
# A constant, a call or a subscript is code, and a secret is neither.
_NOT_CODE = r"(?!(?:none|null|true|false|\d{1,3})\b|[\w.]{1,60}[(\[]|[=>(\[{])"
_VALUE = rf"""\\"[^"\n]*"|"[^"\n]*"|'[^'\n]*'|{_NOT_CODE}[^\s,;]*[^\s,;)\]}}]"""
_ASSIGNED = re.compile(
    rf"(?i)((?>{_SECRET_NAME}{_BECOMES})|--[\w-]{{0,30}}{_SECRET_WORD} |\bbearer )({_VALUE})"
)

_NAME = r"""[^\s/\\"'`:,;()<>\[\]]+"""
# After a bracket or a glob's star, a slash divides, unless a usual top folder follows.
_ROOT = r"(?=/(?:home|Users|root|srv|opt|var|mnt|media|tmp|private|Volumes)/)"
_PATH_START = (
    r"file://|~\w*|(?<![\w./\])*}<])(?<!#!)(?!/[/=\d])"
    rf"|(?:(?<=[\])])|(?<=///)|(?<=#!)|(?<=-[IL])|(?<=\\[nt])){_ROOT}"
)
# A folder's name may have spaces in it, as long as another slash follows.
_PATHS = re.compile(
    rf"(?:{_PATH_START})(?:/{_NAME}(?: {_NAME}){{0,2}}(?=/))*/{_NAME}/?"
    rf"|\b[A-Za-z]:(?:\\{{1,2}}{_NAME}(?: {_NAME}){{0,2}}(?=\\))*\\{{1,2}}{_NAME}"
)


@cache
def _own_secrets() -> list[str]:
    names = [name for name in os.environ if re.search(f"(?i){_SECRET_WORD}|_KEY$", name)]
    values = {os.environ[name] for name in names if len(os.environ[name]) >= SHORTEST_SECRET}
    return sorted(values, key=len, reverse=True)


def _hide_path(found: re.Match[str]) -> str:
    """A file's own name helps the viewer, while a folder's may be the user's."""
    path = PurePosixPath(found[0].replace("\\", "/"))
    is_file = re.fullmatch(r"\.[a-z]{1,5}", path.suffix) and path.parent.name not in ("home", "Users")
    return f"{PATH}/{path.name}" if is_file else PATH


def mask(text: str) -> str:
    for secret in _own_secrets():
        text = text.replace(secret, SECRET)
    text = _ASSIGNED.sub(rf"\1{SECRET}", _SHAPES.sub(SECRET, text))
    home = Path.home()
    if home.name:
        text = re.sub(rf"(?<![\w.]){re.escape(str(home))}\b", "/home/someone", text)
    return mask_user(_PATHS.sub(_hide_path, text), home.name)


def mask_user(text: str, user: str) -> str:
    if len(user) <= 2 or user in ORDINARY_NAMES:
        return text
    return re.sub(rf"\b{re.escape(user)}\b(?!\()", USER, text)  # max(a, b) is no one's name

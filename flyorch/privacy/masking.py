"""Hides local paths and secrets in text that strangers will see: in exports, on the overlay and in clips.

It cannot know every secret, and errs towards hiding.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath
from types import MappingProxyType

from flyorch.privacy.known_secrets import WITHHELD, KnownSecrets, with_spans_replaced
from flyorch.privacy.secret_shapes import secret_spans
from flyorch.privacy.secret_sources import secrets_in_environment

SECRET, PATH, USER = "[secret]", "[path]", "[user]"
ORDINARY_NAMES = ("root", "user", "admin", "home", "test", "runner")
ORDINARY_FOLDERS = (
    "assets bin build common components config dist docs include index internal lib package packages public "
    "scripts shared src static target test tests types utils vendor"
)

Mask = Callable[[str], str]

_LETTERS = r"""(?:[^\s/\\"'`:,;()<>\[\]]|\\[ ()\[\]&']|(?<=\w)'(?=\w))++"""  # a shell escapes some
_BRACKETS = r"""(?:\([^\n/\\"`:()]{1,60}\)|\[[^\n/\\"`:\[\]]{1,60}\])"""
_NAME = rf"(?:{_LETTERS}|{_BRACKETS})++"
# A folder's name may have spaces in it, as long as another slash follows.
_FOLDER = rf"{_NAME}(?:,? (?!&&|\||--?\w|\.+/){_NAME}){{0,5}}"
_TOP = r"(?:home|Users|root|srv|opt|var|mnt|media|tmp|private|Volumes)"
# A comment and a regular expression start with a slash too, and one name alone gives nothing away.
_TWO_NAMES = r"(?=/\w[^\n/\\\"*?^$|{\]<>]{0,100}(?<! )/{1,2}[\w.(\[])(?!/\d+\b|/(?:dev|bin)/[a-z]+(?![\w/]))"
# After a bracket or a glob's star, a slash divides, unless a usual top folder follows.
_START = (
    rf"file://|~\w*|(?<![\w.])\.\.|(?<![\w./\\\])*}}$])(?<!#!){_TWO_NAMES}"
    rf"|(?:(?<=[\])])|(?<=///)|(?<=#!)|(?<=-[IL])|(?<=\\[nt]))(?=/{_TOP}/)"
)
_PATH = re.compile(
    rf"(?=[f~/.])(?:{_START})(?=/++{_NAME})"
    rf"(?:/++(?![^/\n ]*\.[a-z]{{1,5}},? ){_FOLDER}(?=/))*+/++(?:{_NAME})?"
    rf"|(?:(?<![\w%$])(?![a-z]:\\[nrt])[A-Za-z]:|(?<![\w.])\.\.(?=\\+(?![nrt])[\w.]))"
    rf"(?:\\{{1,2}}{_FOLDER}(?=\\[^ ]))*\\{{1,2}}{_NAME}"
    rf"|\\/{_TOP}(?:\\/{_FOLDER}(?=\\/))*\\/{_NAME}"  # as PHP writes JSON
)
_CLIMBING = re.compile(rf"\.\.(?:[/\\]++{_NAME})++[/\\]*+")
_EDITORS = "vscode|vscodium|cursor|windsurf|zed|idea|jetbrains|pycharm|webstorm|phpstorm|subl|txmt|mvim|atom"
_EDITOR_LINK = re.compile(
    rf"(?i)(?<![\w-])(?:(?:{_EDITORS})(?:-\w+)?://|file://(?=\w)|[\w-]++://(?=file/|open/?\?))"
    r"""([^\s"'`<>()\[\]]++)"""
)
# These say something of a path, as errors do, and are hardly ever a part of its last name.
_VERB = (
    r"(?:is|are|was|were|has|have|had|does|did|can|cannot|could|must|may|will|would|should|not|already|exists"
    r"|holds|needs|lacks|contains|seems|failed|exited|ended|returned|crashed|timed|stopped|paused)(?:n't)?\b"
)
_MORE_WORDS = re.compile(rf"(?:(?<![.!?]) (?!{_VERB}|file://)(?=[\w(\[]|[&-] ){_NAME}){{1,5}}")
_MORE_TITLE = re.compile(rf"(?:(?<![.!?]) (?=[A-Z]|\([A-Z]){_NAME}){{1,5}}")
_FILE_ENDING = re.compile(r"\.[a-z]{1,5}")


class Masker:
    """This masks more than shapes: `words` has a stand-in for each, and `strike` withholds known secrets.

    A path that climbs with `..` is kept if it names only what `project_files` name too.
    Every line of a text stays a line, so that a patch still fits its file.
    """

    def __init__(
        self,
        strike: Mask,
        words: Mapping[str, str] = MappingProxyType({}),
        users: Iterable[str] = (),
        project_files: Iterable[str] = (),
    ) -> None:
        home = Path.home()
        names = {name for path in project_files for name in path.split("/")}
        self._open_names = frozenset(
            [*ORDINARY_FOLDERS.split(), *names, *(name.rpartition(".")[0] for name in names)]
        )
        self._strike = strike
        self._words = {word: stand_in for word, stand_in in words.items() if "\n" not in word}
        if home.name:
            self._words.setdefault(str(home), "/home/someone")
        self._users = sorted(
            user for user in {home.name, *users} if len(user) > 2 and user not in ORDINARY_NAMES
        )

    def __call__(self, text: str) -> str:
        text = self._strike(text).replace(WITHHELD, SECRET)
        for word in sorted(filter(text.__contains__, self._words), key=lambda word: (-len(word), word)):
            text = re.sub(_whole(word), self._words[word], text)
        # Paths go after secrets, as a key may hold slashes.
        text = with_spans_replaced(text, secret_spans(text), SECRET)
        if "://" in text:
            text = _EDITOR_LINK.sub(_as_file_address, text)
        text = _without_paths(text, self._open_names)
        # Names go last, since one masked inside a path would hide the path's shape.
        for user in filter(text.__contains__, self._users):
            text = re.sub(rf"\b{re.escape(user)}\b(?!\()", USER, text)  # max(a, b) is no one's name
        return text


def mask(text: str) -> str:
    """Mask text that belongs to no run yet."""
    return Masker(KnownSecrets(secrets_in_environment()).strike_clipped)(text)


def _whole(word: str) -> str:
    """Return a pattern for a whole word: /srv/shop is no part of /srv/shop-merger, nor of lib/srv/shop."""
    if not word.startswith("/"):
        return re.escape(word)
    return rf"(?:(?<![\w.])|(?<=\\[nt])|(?<=-[IL])){re.escape(word)}(?![\w-]|\.\w)"


def _as_file_address(link: re.Match[str]) -> str:
    """Rewrite an editor's link as one path, which is then masked as any other is."""
    target = re.sub(r"&(?:line|col|column)=\d+", "", link[1])
    return "file:///" + re.sub(r"(?i)%2F|%5C|[\\?&=]|[:,;](?!\d*(?::\d+)?\W?$)", "/", target)


def _without_paths(text: str, open_names: frozenset[str]) -> str:
    pieces, done = [], 0
    while found := _PATH.search(text, done):
        climbing = _CLIMBING.match(text, found.start())
        if climbing and _stays_in_project(climbing[0], open_names):
            end = climbing.end()
            pieces.append(text[done:end])
        else:
            end = _end_of_path(found)
            if text[end - 1] in ".!?" and text[end - 2] not in "./":
                end -= 1  # the sentence's own end
            pieces += [text[done : found.start()], _stand_in(text[found.start() : end])]
        done = end
    return "".join([*pieces, text[done:]])


def _stays_in_project(path: str, open_names: frozenset[str]) -> bool:
    """Judge by the names in a path, since text does not say which folder it starts from."""
    parts = re.split(r"[/\\]", path.partition("node_modules")[0].rstrip(".!?"))
    names = [part for part in parts if part.strip(".") and part[0] not in "*#$%{"]  # nor globs or variables
    if names and _FILE_ENDING.fullmatch(PurePosixPath(names[-1]).suffix):
        names.pop()  # masking would show a source file's name too
    return open_names.issuperset(names)


def _end_of_path(found: re.Match[str]) -> int:
    """Nothing marks the end of a last name that has spaces, so this goes by what stands around it."""
    text, path, before = found.string, found[0], found.string[max(0, found.start() - 1) : found.start()]
    if path.endswith("/") or _FILE_ENDING.fullmatch(PurePosixPath(path).suffix):
        return found.end()
    stands_alone = before in ("", "\n", '"', "'", "`")
    more = (_MORE_WORDS if stands_alone or " " in path else _MORE_TITLE).match(text, found.end())
    return more.end() if more else found.end()


def _stand_in(written: str) -> str:
    """A source file's own name helps the viewer, while a folder's may be the user's or a client's."""
    path = PurePosixPath(re.sub(r"\\(?! )", "/", written))
    is_file = _FILE_ENDING.fullmatch(path.suffix) and path.parent.name not in ("home", "Users")
    return f"{PATH}/{path.name}" if is_file and " " not in path.name else PATH

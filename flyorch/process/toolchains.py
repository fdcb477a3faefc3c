"""What a confined command needs of the user's tools: a few variables, and the programs and libraries."""

import os
import re
import site
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

PROXY = re.compile(r"(?i)(HTTPS?|ALL|NO)_PROXY")
# Each of these names files that a sandbox must show.
PLACES = (
    *("GOMODCACHE", "GOROOT", "JAVA_HOME", "NODE_PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"),
    *("ASDF_DATA_DIR", "MISE_DATA_DIR", "PYENV_ROOT", "RUSTUP_HOME", "VOLTA_HOME"),
    *("CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR", "SSL_CERT_FILE"),
)
_SETTINGS = re.compile(
    r"PATH|HOME|TMPDIR|LANG|LC_\w+|TZ|SHELL|USER|LOGNAME|CI|VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION"
    r"|GO(PATH|FLAGS|TOOLCHAIN|OS|ARCH|EXPERIMENT|WORK)|CGO_\w+|CARGO_HOME|RUST(FLAGS|UP_TOOLCHAIN)"
    r"|CC|CXX|(C|CXX|CPP|LD)FLAGS"
)
_POINTER = re.compile(r".*\.pth|__editable__.*\.py")
_POINTED_AT = re.compile(r"(?m)(?:^|')(/[^'\n]+)")
# Toolchains and downloaded packages in a home, without the files beside them that hold logins.
IN_HOME = (
    ".asdf",
    ".cache/ms-playwright",
    ".cache/node/corepack",
    ".local/share/mise",
    ".local/share/uv/python",
    ".m2/repository",
    ".pyenv",
    ".rustup",
    ".sdkman/candidates",
)
IN_CARGO_HOME = ("config.toml", "git", "registry")
# The parent of any other `bin` is an installation, whose programs need its libraries.
NOT_INSTALLATIONS = (".cargo", ".local", "go")


def usual_variables() -> dict[str, str]:
    """Return the user's locale, proxies and certificates, and where the toolchains are."""
    return {
        name: value
        for name, value in os.environ.items()
        if name in PLACES or _SETTINGS.fullmatch(name) or PROXY.fullmatch(name)
    }


def paths_named(texts: Iterable[str]) -> Iterator[Path]:
    """Yield what commands or variables name by absolute path. A program comes with its installation."""
    for text in texts:
        words = [text, *re.split(r"""[\s:=;'"<>|&()]+""", text), *re.findall(r"""['"](/[^'"]+)""", text)]
        for path in (Path(os.path.expanduser(word)) for word in words):  # noqa: PTH111 (never raises)
            if path.is_absolute():
                yield from _installation(path.parent) if path.parent.name == "bin" else [_package(path)]


def programs(folders: Iterable[Path]) -> Iterator[Path]:
    """Yield folders of programs, with the installations that they are part of or link to."""
    for folder in filter(Path.is_absolute, folders):
        yield from _installation(folder)


def libraries(env: Mapping[str, str], home: Path, installations: Iterable[Path]) -> Iterator[Path]:
    """Yield downloaded packages, the places that variables name, and Python's editable installs."""
    yield from (home / folder for folder in IN_HOME)
    yield from (Path(env.get("CARGO_HOME") or home / ".cargo", name) for name in IN_CARGO_HOME)
    yield Path(env.get("GOPATH") or home / "go", "pkg/mod")
    yield Path(site.getuserbase(), "lib")
    for name in PLACES:
        yield from filter(Path.is_absolute, map(Path, env.get(name, "").split(os.pathsep)))
    yield from editable_installs({Path(site.getuserbase()), *installations})


def editable_installs(installations: Iterable[Path]) -> Iterator[Path]:
    for prefix in installations:
        with suppress(OSError):
            for folder in prefix.glob("lib/python*/site-packages"):
                for name in filter(_POINTER.fullmatch, os.listdir(folder)):  # noqa: PTH208 (Path is slow)
                    yield from map(Path, _POINTED_AT.findall(os.fsdecode((folder / name).read_bytes())))


def _installation(folder: Path) -> Iterator[Path]:
    yield folder
    if _is_installation(folder):
        yield folder.parent
    # A virtual environment's Python, and what pipx or npm installed, are links into other installations.
    if not folder.is_relative_to("/usr") and not os.path.islink(folder):  # noqa: PTH114 (never raises)
        with suppress(OSError), os.scandir(folder) as entries:
            links = [entry.path for entry in entries if entry.is_symlink()]
            targets = {os.path.normpath(folder / Path(link).readlink()) for link in links}
            for target in map(Path, {*targets, *map(os.path.realpath, links)}):
                yield _package(target.parent.parent if _is_installation(target.parent) else target)


def _is_installation(folder: Path) -> bool:
    above = folder.parent
    is_go_itself = above.name == "go" and (above / "VERSION").exists()  # and not a GOPATH
    has_libraries = is_go_itself or above.name not in NOT_INSTALLATIONS
    return folder.name in ("bin", ".bin", "shims") and has_libraries


def _package(path: Path) -> Path:
    """Widen a path inside a Node package to the folder that also holds its dependencies."""
    above, found, _ = str(path).partition("/node_modules/")
    return Path(above + found) if found else path

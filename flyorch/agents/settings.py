"""Reads an agent's own settings, and refuses those that may route the code in an unknown way."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from flyorch.errors import FlyorchError
from flyorch.privacy.secret_sources import words_of
from flyorch.text import one_line

ROUTING_WORDS = re.compile(
    "account|auth|authorization|bearer|cert|certificate|credentials?|deployment|domain|endpoint|fetch|gateway"
    "|headers?|host|hostname|key|location|oauth|password|port|profile|project|proxy|query|region|resource"
    "|secret|socket|tenant|token|uri|urls?|(api|base)(base|key|url)"
)

Table = Mapping[str, Any]


def read_settings(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """Read one of an agent's files. A broken one is refused, or the code could go to the wrong server."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        settings = parse(text) if text.strip() else {}
        if not isinstance(settings, dict):
            raise ValueError("it holds no table of settings")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise FlyorchError(
            f"{path} cannot be read ({one_line(str(error))}), so it is not known where your code would go. "
            "Repair it, or give --base-url."
        ) from None
    return settings


def settings_of_workspace(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """Read a file that the agent can change, and pass over one that it has broken."""
    with suppress(FlyorchError, OSError):
        return read_settings(path, parse) if path.is_file() else {}
    return {}


def not_understood(name: str, place: object) -> FlyorchError:
    return FlyorchError(
        f"flyorch does not know how {one_line(name, 80)} in {place} changes where your code and keys go. "
        "Remove it, or name the server with --base-url."
    )


def require_understood(table: Table, known: Collection[str], place: object) -> None:
    """Refuse an unknown setting that holds an address, or whose name speaks of routing or logging in."""
    for name in sorted(table.keys() - known):
        if "://" in str(table[name]) or any(map(ROUTING_WORDS.fullmatch, words_of(name))):
            raise not_understood(name, place)


def outranked_by(file: Path) -> FlyorchError:
    return FlyorchError(f"{file} sets the agent's server, which outranks --base-url. Leave that flag out.")


def merged(*layers: Table) -> dict[str, Any]:
    """Merge tables key by key, so that a later one wins."""
    result: dict[str, Any] = {}
    for key, value in (pair for layer in layers for pair in layer.items()):
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def picked(table: Table, keys: Collection[str]) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}

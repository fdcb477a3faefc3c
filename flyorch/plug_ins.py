"""Finds the plug-ins that installed packages offer, and turns a plug-in's mistakes into short errors."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from typing import TypeVar

from flyorch.errors import Caution, FlyorchError
from flyorch.text import one_line

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # it becomes part of the names of files

Kind = TypeVar("Kind")


@cache
def _entry_points(group: str) -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group=group) if NAME.fullmatch(point.name)}


def with_plug_ins(built_in: Collection[str], group: str) -> list[str]:
    """List the built-in names, and then those of the plug-ins, none of which can take a built-in one."""
    return [*built_in, *sorted(_entry_points(group).keys() - built_in)]


def load_plug_in(group: str, name: str, kind: type[Kind]) -> Kind | None:
    """Import just this plug-in, so that a broken one stops nothing else. Return None if there is none."""
    if (point := _entry_points(group).get(name)) is None:
        return None
    with blaming(name, "its import"):
        found = point.load()
    if not isinstance(found, kind):
        raise FlyorchError(f"The plug-in {name} points at {point.value}. Point it at a {kind.__name__}.")
    return found


@contextmanager
def blaming(name: str, step: str) -> Iterator[None]:
    try:
        yield
    except (FlyorchError, Caution):
        raise
    except (Exception, SystemExit) as error:
        raise FlyorchError(
            f"The plug-in {name} failed in {step} ({one_line(repr(error))}). Repair it or install it again."
        ) from error

"""Which flyorch this is."""

import json
from functools import cache
from importlib import metadata
from pathlib import Path

from flyorch.journal.records import Software
from flyorch.tasks.git import git


@cache
def this_software() -> Software:
    distribution = metadata.distribution("flyorch")
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    revision = origin.get("vcs_info", {}).get("commit_id") or _checkout_revision()
    return Software(version=distribution.version, revision=revision)


def _checkout_revision() -> str | None:
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    arguments = ("--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no")
    lines = git(root, *arguments, isolated=False, fine=(0, 128)).decode(errors="replace").splitlines()
    if not lines:
        return None
    return lines[0].split()[-1] + ("-dirty" if any(not line.startswith("#") for line in lines) else "")

"""Results go to stdout and progress to stderr, and neither reads markup in the text it is given."""

import json
from collections.abc import Mapping

from rich.console import Console

from flyorch.text import plain

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def tell(as_json: bool, said: str, /, **facts: object) -> None:
    """One result, for a script or for a person."""
    if as_json:
        print_json(facts)
    else:
        print(plain(said))

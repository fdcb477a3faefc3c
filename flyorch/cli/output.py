"""Results go to stdout and progress to stderr, and neither reads markup in the text it is given."""

import json
from collections.abc import Mapping

from rich.console import Console

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))

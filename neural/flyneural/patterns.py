"""Choosing names by pattern. Only `*` is special, as cell types hold commas, brackets and the like."""

import difflib
import re
from collections.abc import Iterable, Sequence


def matching(pattern: str, names: Sequence[str]) -> list[int]:
    """Positions of the names that match as a whole."""
    expression = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)
    return [position for position, name in enumerate(names) if expression.fullmatch(name)]


def near_matches(wanted: str, names: Iterable[str]) -> str:
    """A sentence that offers the most similar names."""
    spellings = {name.casefold(): name for name in names if name}
    word = wanted.replace("*", "").casefold()
    near = difflib.get_close_matches(word, spellings, n=5)
    near += [name for name in spellings if word in name and name not in near]
    if near:
        return f"Near matches: {', '.join(spellings[name] for name in near[:5])}."
    if spellings:
        return f"Nothing is near; there are, for example: {', '.join(list(spellings.values())[:8])}."
    return "No cell has a value there."

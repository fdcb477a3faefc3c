"""Columns of text about cells, and finding cells by them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALIASES = "aliases"
VERIFIED = "verified_transmitter"
SIDES = {"l": "L", "left": "L", "lhs": "L", "r": "R", "right": "R", "rhs": "R"} | dict.fromkeys(
    ("m", "mid", "middle", "midline", "center", "centre"), "M"
)
# Each has its other spellings. The first five act at once, and so decide the sign of a cell with several.
TRANSMITTERS = {
    "acetylcholine": ("ach", "cholinergic", "acetylcholinergic", "chat"),
    "gaba": ("gabaergic", "gammaaminobutyricacid", "\u03b3aminobutyricacid"),
    "glutamate": ("glu", "glut", "glutamatergic", "glutaminergic", "vglut"),
    "histamine": ("ha", "his", "hist", "histaminergic"),
    "glycine": ("gly", "glycinergic"),
    "dopamine": ("da", "dop", "dopaminergic"),
    "octopamine": ("oa", "oct", "octopaminergic"),
    "serotonin": ("ser", "5ht", "serotonergic", "serotoninergic", "5hydroxytryptamine"),
    "tyramine": ("ta", "tyr", "tyraminergic"),
}
FAST_TRANSMITTERS = tuple(TRANSMITTERS)[:5]
SPELLINGS = {spelling: name for name, others in TRANSMITTERS.items() for spelling in (name, *others)}
# Nitric oxide is a gas, and says nothing of a cell's synapses.
NO_TRANSMITTER = (
    "", "unknown", "unk", "unclear", "uncertain", "missing", "neither", "none", "na", "n/a", "?", "-",
    "nitric_oxide", "nitric oxide",
)  # fmt: skip


def matching(pattern: str, names: Sequence[str]) -> list[int]:
    """Return positions of the names that match as a whole. Only `*` is special: types hold brackets too."""
    if "*" not in pattern:
        return [position for position, name in enumerate(names) if name == pattern]
    expression = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)
    return [position for position, name in enumerate(names) if expression.fullmatch(name)]


def near_matches(wanted: str, names: Iterable[str]) -> str:
    """Return a sentence that offers the most similar names."""
    spellings = {name.casefold(): name for name in names if name}
    word = wanted.replace("*", "").casefold()
    near = difflib.get_close_matches(word, spellings, n=5)
    near += [name for name in spellings if word in name and name not in near]
    if near:
        return f"Near matches: {', '.join(spellings[name] for name in near[:5])}."
    if spellings:
        return f"Nothing is near; there are, for example: {', '.join(list(spellings.values())[:8])}."
    return "No cell has a value there."


@dataclass(frozen=True)
class Labels:
    """A column of text has its distinct names in order, the empty one first, and a code for each row."""

    names: tuple[str, ...]
    codes: NDArray[np.integer[Any]]

    @classmethod
    def coded(cls, names: list[str], codes: NDArray[np.integer[Any]]) -> "Labels":
        used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
        distinct = sorted({"", *(names[code] for code in used)})
        position = {name: code for code, name in enumerate(distinct)}
        return cls(tuple(distinct), np.array([position.get(name, 0) for name in names], np.intp)[codes])

    @classmethod
    def unknown(cls, rows: int) -> "Labels":
        return cls(("",), np.zeros(rows, np.intp))

    def take(self, rows: NDArray[np.integer[Any]]) -> "Labels":
        """Row -1 gives the empty name."""
        return Labels.coded(list(self.names), np.append(self.codes, 0)[rows])

    def matches(self, pattern: str) -> NDArray[np.bool_]:
        return np.isin(self.codes, matching(pattern, self.names))

    def replaced(self, rows: NDArray[np.bool_], other: "Labels") -> "Labels":
        codes = np.where(rows, other.codes.astype(np.intp) + len(self.names), self.codes)
        return Labels.coded([*self.names, *other.names], codes)

    def with_alias(self, alias: str, rows: NDArray[Any]) -> "Labels":
        """Add an alias to some rows of a column whose every name is a list."""
        longer = [", ".join(dict.fromkeys([*aliases_in(name), alias])) for name in self.names]
        codes = self.codes.astype(np.intp)
        codes[rows] += len(self.names)
        return Labels.coded([*self.names, *longer], codes)


def aliases_in(text: str) -> list[str]:
    return [alias for alias in map(str.strip, re.split("[,;]", text)) if alias]


def simplified(name: str) -> str:
    """Drop case, punctuation, and the type that neuPrint's bulk files append after a colon."""
    name = {":START_ID": "pre", ":END_ID": "post"}.get(name.partition("(")[0], name)
    return re.sub(r"[\W_]", "", name.partition(":")[0].casefold())


def canonical(name: str) -> str:
    """Return what a column is called among a brain's cells, however a table or a user spells it."""
    return "root_side" if simplified(name) == "rootside" else simplified(name)


def spelled(column: str, name: str) -> str:
    """Give sides and transmitters the spelling that the model uses."""
    name = unicodedata.normalize("NFC", name.replace("\N{NO-BREAK SPACE}", " ").strip())
    if column in ("side", "root_side"):
        return SIDES.get(name.casefold(), "")
    if column in ("transmitter", VERIFIED):
        parts = map(simplified, re.split(r"[,;/+|&]| and ", name))
        known = [SPELLINGS[part] for part in parts if part in SPELLINGS]
        return min(known, key=lambda one: one not in FAST_TRANSMITTERS, default=name.casefold())
    return name


def find(columns: Mapping[str, Labels], column: str, pattern: str) -> NDArray[np.bool_] | None:
    """Mark the cells whose value in a canonical column matches, or return None if it has no such name.

    An alias counts only where no type has the name: in FlyWire, some photoreceptors have the alias L1.
    """
    labels = columns[column]
    codes = matching(pattern, labels.names) or matching(spelled(column, pattern) or pattern, labels.names)
    if not codes and column == "type" and ALIASES in columns:
        labels = columns[ALIASES]
        codes = [code for code, text in enumerate(labels.names) if matching(pattern, aliases_in(text))]
    return np.isin(labels.codes, codes) if codes else None


def name_and_side(text: str) -> tuple[str, str]:
    """Part "DNa02 left", "left DNa02", "DNa02_L" or "DNa02 (L)" into the name and L, R or M, or else ""."""
    sides = "|".join(SIDES)
    for form in (rf"(?P<name>.+?)[\s_:(-]+(?P<side>{sides})\)?", rf"(?P<side>{sides})[\s_]+(?P<name>.+)"):
        if found := re.fullmatch(form, text.strip(), re.IGNORECASE):
            return found["name"], SIDES[found["side"].casefold()]
    return text, ""


def names_in(columns: Mapping[str, Labels], column: str) -> list[str]:
    """Return a column's distinct names. Types are followed by their aliases."""
    texts = columns[ALIASES].names if column == "type" and ALIASES in columns else ()
    names = [*columns[column].names, *(alias for text in texts for alias in aliases_in(text))]
    return [name for name in dict.fromkeys(names) if name]


def near_values(columns: Mapping[str, Labels], column: str, pattern: str) -> str:
    return near_matches(pattern, names_in(columns, column))

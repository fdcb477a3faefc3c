"""Recognises a connectome's tables in a folder, by the names that they were downloaded with."""

import re
from pathlib import Path

from flyneural.errors import BrainError

TABLE = re.compile(r"(.+?)(?: ?\(\d+\))?\.(?:(?:csv|tsv|txt)(?:\.gz)?|parquet|feather)", re.IGNORECASE)
EDGES = re.compile(r"connections(_\w+)?|(\w+_)?connectivity(_\w+)?|edges")
SHIU_NEURONS = re.compile(r"(\w+_)?completeness(_\w+)?")
# Where several have a column, the earlier one's is used: older classifications have older types.
CODEX_NEURONS = ("neurons", "consolidated_cell_types", "classification", "coordinates")
WANTED = (
    "From FlyWire Codex (codex.flywire.ai/api/download), get neurons, classification, "
    "consolidated_cell_types and connections; from Shiu et al., Completeness_783 and Connectivity_783. "
    "For MaleCNS, leave out --from."
)


def find_tables(folder: Path, edges: Path | None) -> tuple[list[Path], Path]:
    """Return the tables of neurons, the one that lists them first, and the table of edges."""
    if not folder.is_dir():
        raise BrainError(f"{folder} is not a folder. Give --from the folder that holds the tables.")
    tables: dict[str, Path] = {}
    for path in sorted(folder.iterdir(), key=lambda path: (len(path.name), path.name)):
        if (match := TABLE.fullmatch(path.name)) and path.is_file():
            tables.setdefault(match[1].casefold(), path)
    edges = edges or _only_edges(folder, tables)
    annotations = [tables[name] for name in CODEX_NEURONS if name in tables]
    lists = [name for name in tables if SHIU_NEURONS.fullmatch(name)]
    if lists and ("connectivity" in edges.name.casefold() or "neurons" not in tables):
        partner = edges.name.casefold().replace("connectivity", "completeness")
        paired = [name for name in lists if partner.startswith(name)] or lists
        return [tables[paired[0]], *annotations], edges
    if "neurons" not in tables:
        raise BrainError(f"{folder} has no table that lists the neurons. {WANTED}")
    return annotations, edges


def _only_edges(folder: Path, tables: dict[str, Path]) -> Path:
    found = [path for name, path in tables.items() if EDGES.fullmatch(name)]
    if not found:
        raise BrainError(f"{folder} has no table of connections. {WANTED}")
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise BrainError(f"{folder} has several tables of connections: {names}. Choose one with --edges.")
    return found[0]

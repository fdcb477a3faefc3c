"""The one outline that every report follows, and the files that it is written to."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes

from flyorch.errors import FlyorchError
from flyorch.evidence.chart import draw_svg
from flyorch.evidence.document import Block, Bullets, Command, Heading, Inline, Link, to_html, to_markdown
from flyorch.evidence.facts import Provenance, Published
from flyorch.evidence.methods import MODEL_DOI
from flyorch.journal.summary import brain_label
from flyorch.tasks.files import checked_path
from flyorch.text import one_line, some_of

INDEX, ARCHIVE, PLAYER = "files.json", "run.flyrec", "player/index.html"
MODEL_TITLE = "A Drosophila computational brain model reveals sensorimotor processing"
CONNECTOMES = {
    "malecns-v1.0": [("data", "MaleCNS v1.0", "Berg", "10.1016/j.cell.2026.08.015")],
    "flywire": [
        ("article", "Neuronal wiring diagram of an adult brain", "Dorkenwald", "10.1038/s41586-024-07558-y"),
        (
            "article",
            "Whole-brain annotation and multi-connectome cell typing of Drosophila",
            "Schlegel",
            "10.1038/s41586-024-07686-5",
        ),
    ],
}


class Chart(NamedTuple):
    name: str
    provenance: Provenance
    draw: Callable[[Axes], str | None]
    """This draws the chart and returns its title, or None if it has no data."""
    inches: float = 4.2


def draw_charts(facts: Published, charts: Iterable[Chart]) -> Iterator[tuple[Link, bytes]]:
    """Yield a link and an image for each chart that has data."""
    named = f"Brain: {one_line(brain_label(facts.brain))}. Agent: {one_line(facts.backend.label)}."
    for name, provenance, draw, inches in charts:
        if drawn := draw_svg(draw, [f"Provenance: {provenance}. {named}"], inches):
            yield Link(f"{drawn[0]} ({provenance})", f"figures/{name}.svg", is_image=True), drawn[1]


@dataclass(frozen=True)
class Outline:
    name: str
    """The JSON and Markdown files get this name."""
    title: str
    facts: Published
    result: Sequence[Block | None]
    limits: Sequence[str]
    charts: Sequence[Chart]
    methods: Sequence[str]
    details: Sequence[Block]
    verify_flags: str
    notes: Sequence[Inline]
    attached: Mapping[str, tuple[str, bytes]]
    """The report links to each of these files, by the words that stand beside its content."""

    def files(self) -> dict[str, bytes]:
        figures, facts = dict(draw_charts(self.facts, self.charts)), self.facts.model_dump_json(indent=1)
        linked = {
            f"{self.name}.json": ("Every figure, as JSON", facts.encode() + b"\n"),
            **self.attached,
            "CITATION.cff": ("How to cite it", citation(self.facts, self.title).encode()),
        }
        links = [Link(words, path) for path, (words, _) in linked.items()]
        blocks: list[Block] = [
            Heading(1, self.title),
            *filter(None, self.result),
            Heading(2, "What this does not show"),
            Bullets(self.limits),
            *([Heading(2, "Figures")] if figures else []),
            *figures,
            Heading(2, "Methods"),
            *self.methods,
            *self.details,
            Heading(2, "Check it"),
            Command(f"flyorch verify {self.verify_flags}"),
            Bullets([f"The journal's last hash: {self.facts.journal_sha256}", *self.notes, *links]),
        ]
        markdown = to_markdown(blocks)
        return {
            f"{self.name}.md": markdown.encode(),
            "index.html": to_html(self.title, markdown).encode(),
            **{path: content for path, (_, content) in linked.items()},
            **{link.address: svg for link, svg in figures.items()},
        }


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """An unknown value becomes an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_safe_cell, row) for row in rows)
    return text.getvalue().encode()


def _safe_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return re.sub(r"^(?=[=+@-])", "'", one_line(value)) if isinstance(value, str) else value


def write_export(output_dir: Path, files: dict[str, bytes]) -> list[Path]:
    # Written first, so that an export that is cut short can still be replaced.
    files = {INDEX: json.dumps({"flyorch_report": sorted(files)}, indent=1).encode() + b"\n", **files}
    _make_room(output_dir, list(files))
    for name, content in files.items():
        (output_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (output_dir / name).write_bytes(content)
    return [output_dir / name for name in files]


def _make_room(output_dir: Path, names: list[str]) -> None:
    """Remove an earlier report's files and no others, since they may hold what this one withholds."""
    try:
        earlier = {INDEX, *map(checked_path, json.loads((output_dir / INDEX).read_bytes())["flyorch_report"])}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        earlier = set()
    if taken := [name for name in names if name not in earlier and os.path.lexists(output_dir / name)]:
        raise FlyorchError(f"{output_dir} has its own {some_of(taken)}. Give --output-dir a new folder.")
    for name in sorted(earlier - {INDEX}):
        (output_dir / name).unlink(missing_ok=True)


def citation(work: Published, title: str) -> str:
    """Cite the work in the Citation File Format. Each value is JSON, which YAML reads as it is."""
    software = {"type": "software", "title": "flyorch", "authors": [{"name": "The flyorch authors"}]}
    references: list[dict[str, object]] = [{**software, "version": work.software.version}]
    if work.brain:
        papers = [("article", MODEL_TITLE, "Shiu", MODEL_DOI)]
        papers += next((own for name, own in CONNECTOMES.items() if work.brain.name.startswith(name)), [])
        references += [
            {"type": kind, "title": name, "authors": [{"name": f"{author} et al."}], "doi": doi}
            for kind, name, author, doi in papers
        ]
    brain = work.brain.label if work.brain else "none"
    fields = {
        "cff-version": "1.2.0",
        "message": "Cite this and its references. Its publisher should fill in the authors.",
        "type": "dataset",
        "title": title,
        "abstract": f"Brain: {brain}. Agent: {work.backend.label}.",
        "authors": [{"name": "anonymous"}],
        "date-released": work.started[:10],
        "identifiers": [{"type": "other", "value": work.journal_sha256, "description": "The journal's hash"}],
    }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join([*lines, "references:", *(f"  - {json.dumps(one)}" for one in references)]) + "\n"

"""The one outline that every report follows, and the files that it is written to."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.evidence.chart import Drawn
from flyorch.evidence.citation import citation
from flyorch.evidence.document import Block, Bullets, Command, Heading, Inline, Link, to_html, to_markdown
from flyorch.evidence.facts import Published
from flyorch.tasks.files import checked_path
from flyorch.text import some_of

INDEX, ARCHIVE, PLAYER = "files.json", "run.flyrec", "player/index.html"


@dataclass(frozen=True)
class Outline:
    name: str
    """The JSON and Markdown files are named after it."""
    title: str
    facts: Published
    result: Sequence[Block | None]
    limits: Sequence[str]
    figures: Sequence[Drawn]
    methods: Sequence[str]
    details: Sequence[Block]
    verify_flags: str
    notes: Sequence[Inline]
    attached: Mapping[str, tuple[str, bytes]]
    """The report links to each of these files, by the words that stand beside its content."""

    def files(self) -> dict[str, bytes]:
        linked = {
            f"{self.name}.json": (
                "Every figure, as JSON",
                self.facts.model_dump_json(indent=1).encode() + b"\n",
            ),
            **self.attached,
            "CITATION.cff": ("How to cite it", citation(self.facts, self.title).encode()),
        }
        links = [Link(words, path) for path, (words, _) in linked.items()]
        blocks: list[Block] = [
            Heading(1, self.title),
            *filter(None, self.result),
            Heading(2, "What this does not show"),
            Bullets(self.limits),
            *([Heading(2, "Figures")] if self.figures else []),
            *(Link(figure.caption, figure.path, is_image=True) for figure in self.figures),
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
            **{figure.path: figure.svg for figure in self.figures},
        }


def write_export(output_dir: Path, files: dict[str, bytes]) -> list[Path]:
    # Written first, so that an export that is cut short can still be replaced.
    files = {INDEX: json.dumps({"flyorch_report": sorted(files)}, indent=1).encode() + b"\n", **files}
    _make_room(output_dir, list(files))
    for name, content in files.items():
        (output_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (output_dir / name).write_bytes(content)
    return [output_dir / name for name in files]


def _make_room(output_dir: Path, names: list[str]) -> None:
    """Only an earlier report's files go, since they may hold source that this one withholds."""
    try:
        earlier = {INDEX, *map(checked_path, json.loads((output_dir / INDEX).read_bytes())["flyorch_report"])}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        earlier = set()
    if taken := [name for name in names if name not in earlier and os.path.lexists(output_dir / name)]:
        raise FlyorchError(f"{output_dir} has its own {some_of(taken)}. Give --output-dir a new folder.")
    for name in sorted(earlier - {INDEX}):
        (output_dir / name).unlink(missing_ok=True)

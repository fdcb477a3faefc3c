"""One document as Markdown, in which all text stays text, and that Markdown as a page."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from flyorch.text import one_line

LONGEST_TEXT = 5000
STYLE = """\
:root { color-scheme: light dark; --rule: #8884; --link: #0b7fa3; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; }
h1 { font-size: 2rem; line-height: 1.2; } h1, li, p { overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
a { color: light-dark(var(--link), #4fd2f5); font-weight: 600; }
table, pre { display: block; overflow-x: auto; }
pre { padding: 0.8rem 1rem; border-radius: 8px; background: #8882; }
table { border-collapse: collapse; font-size: 0.92rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.4rem 0.7rem; border-bottom: 1px solid var(--rule); text-align: left; }
td img { display: block; width: 128px; border-radius: 4px; }
p img { width: 100%; max-width: 50rem; border-radius: 8px; }
"""


@dataclass(frozen=True)
class Link:
    text: str
    address: str
    is_image: bool = False


Inline = str | int | Link


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Inline]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Inline]]


@dataclass(frozen=True)
class Command:
    text: str
    """This text is our own, never a user's."""


@dataclass(frozen=True)
class Quote:
    text: str
    """Somebody wrote this, and it keeps its line breaks."""


Block = Inline | Heading | Bullets | Table | Command | Quote


def to_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_line(one) if isinstance(one, Inline) else _markdown(one) for one in blocks) + "\n"


def _line(text: Inline) -> str:
    """At the start of a line, these signs would also begin a list, a rule or a heading."""
    return re.sub(r"^(\d*)((?<!\d)[-+=]|[.)](?= |$))", r"\1\\\2", _markdown(text))


def _markdown(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_markdown(text)}"
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Table(header, rows):
            lines = [header, ["---"] * len(header), *rows]
            return "\n".join("| " + " | ".join(map(_markdown, line)) + " |" for line in lines)
        case Command(text):
            return f"```sh\n{text}\n```"
        case Quote(text):
            return "> " + "\\\n> ".join(map(_line, text.strip().splitlines()))
        case Link(text, address, is_image):
            return f"{'!' if is_image else ''}[{_markdown(text)}]({address})"
    # An underscore inside a word is harmless. The rest could be markup, mathematics or a link.
    special = r"[\\`*{}\[\]<>#|!&~$@]|\b_|_\b|:(?=//)|(?<=www)\."
    return re.sub(special, r"\\\g<0>", one_line(str(block), LONGEST_TEXT))


def to_html(title: str, markdown: str) -> str:
    body = MarkdownIt("js-default").render(markdown)  # with tables, and without raw HTML
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"content-security-policy\" content=\"default-src 'none'; img-src 'self' file:; "
        "style-src 'unsafe-inline'\">\n"
        f'<link rel="icon" href="player/static/icon.svg">\n<title>{html.escape(one_line(title))}</title>\n'
        f"<style>\n{STYLE}</style>\n{body}\n</html>\n"
    )

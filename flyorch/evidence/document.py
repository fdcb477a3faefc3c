"""One document, as Markdown or as HTML. All text goes in as text, and each writer escapes it."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from flyorch.text import one_line

LONGEST_TEXT = 5000
STYLE = """\
:root { color-scheme: light dark; --rule: #8884; --link: #0b7fa3; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; }
h1 { font-size: 2rem; line-height: 1.2; } h1, li, p { overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
a { color: light-dark(var(--link), #4fd2f5); font-weight: 600; }
div, pre { overflow-x: auto; }
pre { padding: 0.8rem 1rem; border-radius: 8px; background: #8882; }
table { border-collapse: collapse; width: 100%; font-size: 0.92rem; font-variant-numeric: tabular-nums; }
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
    """These are our own words, never a user's."""


@dataclass(frozen=True)
class Quote:
    text: str
    """Somebody wrote this, and it keeps its line breaks."""


Block = Inline | Heading | Bullets | Table | Command | Quote


def to_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks)) + "\n"


def _markdown(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_markdown(text)}"
        case Bullets(items):
            return "\n".join(f"- {_markdown(item)}" for item in items)
        case Table(header, rows):
            lines = [header, ["---"] * len(header), *rows]
            return "\n".join("| " + " | ".join(map(_markdown, line)) + " |" for line in lines)
        case Command(text):
            return f"```sh\n{text}\n```"
        case Quote(text):
            # At the start of a line, these would also begin a list, a rule or a heading.
            quoted = (
                re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", _markdown(one)) for one in text.strip().splitlines()
            )
            return "> " + "\\\n> ".join(quoted)
        case Link(text, address, is_image):
            return f"{'!' if is_image else ''}[{_markdown(text)}]({address})"
    # An underscore inside a word is harmless. The rest could be markup, mathematics or a link.
    special = r"[\\`*{}\[\]<>#|!&~$@]|\b_|_\b|:(?=//)|(?<=www)\."
    return re.sub(special, r"\\\g<0>", one_line(str(block), LONGEST_TEXT))


def to_html(title: str, blocks: Sequence[Block]) -> str:
    body = "\n".join(
        f"<p>{_html(block)}</p>" if isinstance(block, Inline) else _html(block) for block in blocks
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"content-security-policy\" content=\"default-src 'none'; img-src 'self' file:; "
        "style-src 'unsafe-inline'\">\n"
        f'<link rel="icon" href="player/static/icon.svg">\n<title>{_html(title)}</title>\n'
        f"<style>\n{STYLE}</style>\n{body}\n</html>\n"
    )


def _html(block: Block) -> str:
    def each(tag: str, items: Sequence[Inline]) -> str:
        return "".join(f"<{tag}>{_html(item)}</{tag}>" for item in items)

    match block:
        case Heading(level, text):
            return each(f"h{level}", [text])
        case Bullets(items):
            return f"<ul>{each('li', items)}</ul>"
        case Table(header, rows):
            lines = [each("th", header), *(each("td", row) for row in rows)]
            return "<div><table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table></div>"
        case Command(text):
            return each("pre", [text])
        case Quote(text):
            return f"<blockquote>{'<br>'.join(map(_html, text.splitlines()))}</blockquote>"
        case Link(text, address, is_image=True):
            return f'<img src="{html.escape(address)}" alt="{_html(text)}">'
        case Link(text, address):
            return f'<a href="{html.escape(address)}">{_html(text)}</a>'
    return html.escape(one_line(str(block), LONGEST_TEXT))

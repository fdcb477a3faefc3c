"""Strikes secrets whose values are known out of captured output, whatever their shape."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import AnyStr
from urllib.parse import quote

from flyorch.privacy.secret_sources import secrets_around

WITHHELD = "[key withheld]"
SHORTEST = 6
SHORTEST_WORD = 8  # only letters, or only digits: a shorter one would be found in ordinary text
LONGEST_CLIPPED = 300

_ELLIPSIS = re.compile(r"\.{3,}|…")
_JSON_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"')
_ESCAPE_BEGUN = re.compile(rb"\\+(?:u[0-9a-fA-F]{0,3})?\Z")
_FITS_OUTSIDE_STRINGS = re.compile(rb'"|\A[\d\s.,:+\-\[\]{}Eaeflnrstu]+\Z')  # digits, true, false and null


class KnownSecrets:
    """This is an immutable set of values. A line of JSON is still JSON once they are struck from it."""

    __slots__ = ("_values", "spellings")

    def __init__(self, values: Iterable[str] = ()) -> None:
        # Line by line, since a key is often printed in part, or with a number before each line.
        # Quotes and backslashes at either end are left, as they may belong to the text around.
        lines = (line.strip(' \t"\\') for value in values for line in value.splitlines())
        self._values = frozenset(filter(_is_distinctive, lines))
        self.spellings = frozenset(spelling for value in self._values for spelling in _spellings_of(value))

    @classmethod
    def around(
        cls, project: Path | None, task_env: Mapping[str, str] = MappingProxyType({})
    ) -> "KnownSecrets":
        """Return the secrets that a program which this process starts for `project` could print."""
        return cls(secrets_around(project, task_env))

    def __or__(self, other: "KnownSecrets") -> "KnownSecrets":
        return KnownSecrets(self._values | other._values)

    def __repr__(self) -> str:
        return f"<{len(self._values)} known secrets>"

    @property
    def longest(self) -> int:
        """Return the longest secret's size in bytes. Chunks that overlap by this much cannot divide one."""
        return max(map(len, self.spellings), default=0)

    def strike(self, content: bytes) -> bytes:
        present = [spelling for spelling in self.spellings if spelling in content]
        if not any(map(_FITS_OUTSIDE_STRINGS.search, present)):
            return _strike(content, present)
        return b"\n".join(_strike_sparing_json(line, present) for line in content.split(b"\n"))

    def strike_text(self, text: str) -> str:
        return self.strike(_encoded(text)).decode(errors="surrogatepass")

    def strike_clipped(self, text: str) -> str:
        """Also strike what is left of a value that was shortened, as test runners shorten long strings."""
        text = self.strike_text(text)
        spans = (span for value in self._values for span in _clipped_spans(text, value))
        return with_spans_replaced(text, spans, WITHHELD)


def with_spans_replaced(content: AnyStr, spans: Iterable[tuple[int, int]], marker: AnyStr) -> AnyStr:
    """Replace each span with the marker. Spans that overlap become one, so that no end of either is left."""
    pieces: list[AnyStr] = []
    done = 0
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if start >= done:
            pieces += [content[done:start], marker]
        done = max(done, end)
    pieces.append(content[done:])
    return content[:0].join(pieces)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _is_distinctive(value: str) -> bool:
    shortest = SHORTEST_WORD if value.isalpha() or value.isdigit() else SHORTEST
    return len(value) >= shortest and value not in WITHHELD and not value.startswith("-----")


def _spellings_of(value: str) -> set[bytes]:
    once = set(_escaped(value))
    twice = {again for spelling in once for again in _escaped(spelling)}
    return set(map(_encoded, {value, quote(_encoded(value), safe=""), *once, *twice}))


def _escaped(text: str) -> Iterator[str]:
    """Yield the text as the JSON writers of JavaScript and Rust, Python, PHP and Go escape it."""
    minimal, in_ascii = json.dumps(text, ensure_ascii=False)[1:-1], json.dumps(text)[1:-1]
    yield from (minimal, in_ascii, in_ascii.replace("/", "\\/"))
    yield re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", minimal)


def _strike(content: bytes, spellings: Iterable[bytes]) -> bytes:
    spans = (span for spelling in spellings for span in _spans(content, spelling))
    return with_spans_replaced(content, spans, WITHHELD.encode())


def _spans(content: bytes, spelling: bytes) -> Iterator[tuple[int, int]]:
    start = content.find(spelling)
    while start >= 0:
        end = start + len(spelling)
        # Half an escape, left before the marker, would not be JSON.
        if begun := _ESCAPE_BEGUN.search(content, max(0, start - 5), start):
            start = begun.start()
            while content[start - 1 : start] == b"\\":
                start -= 1
        yield start, end
        start = content.find(spelling, end)


def _strike_sparing_json(line: bytes, spellings: list[bytes]) -> bytes:
    """Strike only inside JSON's strings: digits may equal a count, and a quote may span two strings."""
    if not any(spelling in line for spelling in spellings):
        return line
    if not _is_json(line):
        return _strike(line, spellings)
    return _JSON_STRING.sub(lambda string: b'"%b"' % _strike(string[0][1:-1], spellings), line)


def _is_json(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line.decode(errors="replace")), dict | list)
    except (ValueError, RecursionError):
        return False


def _clipped_spans(text: str, value: str) -> Iterator[tuple[int, int]]:
    """Find the starts of a value that an ellipsis follows, and the ends that follow one."""
    if value[:SHORTEST] in text or value[-SHORTEST:] in text:
        for dots in _ELLIPSIS.finditer(text):
            before, after = text[max(0, dots.start() - len(value)) : dots.start()], dots.end()
            for length in range(SHORTEST, min(len(value), LONGEST_CLIPPED)):
                if before.endswith(value[:length]):
                    yield dots.start() - length, dots.start()
                if text.startswith(value[-length:], after):
                    yield after, after + length

"""Reads what a request asks for, and the usage and errors in its reply as that passes, in bounded memory."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from flyorch.agents.events import count_field, field, table_field, text_field

# By the end of a request's path.
APIS = {
    r"/embeddings$": "embeddings",
    r"/completions$": "chat",
    r"/responses(/compact)?$": "responses",
    r"/messages$": "anthropic",
    r":(generate|streamGenerate)Content$": "gemini",
}
OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
# The fields that choose among a model's prices, and their names in genai-prices.
TIERS = {"service_tier": "service_tier", "serviceTier": "service_tier", "speed": "speed"}
LONGEST_EVENT_BYTES = 4 << 20
KEPT_BYTES = 1 << 16
LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "message_delta")
_USAGE = re.compile(rb'"(usage|usageMetadata)"\s*:\s*(?=\{)')
_WORTH_PARSING = re.compile(rb'"(?:usage|usageMetadata|error)"\s*:\s*\{|"type"\s*:\s*"error"')


@dataclass(frozen=True)
class Asked:
    body: bytes
    """This is what goes on to the server."""
    model: str
    output_limit: int
    answers: int
    tier: Mapping[str, str]


def read_request(path: str, body: bytes) -> Asked:
    request: Any = None
    with suppress(ValueError):
        request = from_json(body)
    # A chat stream has usage only if that is asked for.
    is_chat_stream = path.endswith("/completions") and field(request, "stream") is True
    if is_chat_stream and field(request, "stream_options", "include_usage") is not True:
        options = request.get("stream_options")
        request["stream_options"] = {**(options if isinstance(options, dict) else {}), "include_usage": True}
        body = json.dumps(request).encode()
    in_path, options = re.search(r"/models/([^/:]+):", path), field(request, "generationConfig") or request
    return Asked(
        body,
        model=in_path[1] if in_path else text_field(request, "model"),
        output_limit=max(count_field(options, name) for name in OUTPUT_LIMITS),
        answers=count_field(options, "n") or count_field(options, "candidateCount") or 1,
        tier=_tier_in(request),
    )


def _tier_in(value: object) -> dict[str, str]:
    found = {ours: text_field(value, name).lower() for name, ours in TIERS.items() if text_field(value, name)}
    return {name: tier for name, tier in found.items() if tier != "auto"}


class ReplyReader:
    """This reads a stream of server-sent events, or one JSON value."""

    def __init__(self, path: str, is_stream: bool) -> None:
        self.api = next((api for end, api in APIS.items() if re.search(end, path)), None)
        self._is_stream = is_stream
        self._pending = bytearray()
        self._is_cut = False
        self.figures: dict[str, Any] = {}
        self.model = ""
        self.tier: dict[str, str] = {}
        self.is_final = False
        """Whether the figures are those of the whole reply."""
        self.error: object = None
        """This error came in place of an answer, after the status 200."""

    def feed(self, chunk: bytes) -> bool:
        """Read a chunk, and return whether it brought figures to record before the agent sees it."""
        had_figures, figures = bool(self.figures), self.figures
        *ended, rest = chunk.split(b"\n") if self._is_stream else [chunk]
        for piece in ended:
            self._gather(piece)
            self._end_event()
        self._gather(rest)
        return self.figures is not figures and (self.is_final or not had_figures)

    def end(self) -> None:
        self._end_event()
        self.is_final |= not self._is_stream

    def _gather(self, piece: bytes) -> None:
        self._pending += piece
        if len(self._pending) > LONGEST_EVENT_BYTES:
            del self._pending[:-KEPT_BYTES]
            self._is_cut = True

    def _end_event(self) -> None:
        text, is_cut = self._pending, self._is_cut
        self._pending, self._is_cut = bytearray(), False
        if _WORTH_PARSING.search(text):
            with suppress(ValueError, RecursionError):
                for event in _events_at_end(text) if is_cut else _events(text.removeprefix(b"data:")):
                    self._take(event)
                self.is_final |= is_cut

    def _take(self, event: object) -> None:
        holder = table_field(event, "response") or table_field(event, "message") or event
        self.model = text_field(holder, "model") or text_field(holder, "modelVersion") or self.model
        self.error = field(holder, "error") or (event if field(event, "type") == "error" else self.error)
        if isinstance(figures := field(holder, "usage") or field(holder, "usageMetadata"), dict):
            # Anthropic gives the input at the start, and the output at the end.
            self.figures = self.figures | {k: v for k, v in figures.items() if v is not None}
            self.tier |= _tier_in(holder) | _tier_in(figures)
            self.is_final |= _is_last(event)


def _events(text: bytearray) -> list[object]:
    value = json.loads(text)
    return value if isinstance(value, list) else [value]  # Gemini can stream one long array


def _events_at_end(text: bytearray) -> Iterator[object]:
    """Find the usage at the end of a reply that was too long to hold, where it follows the output."""
    for found in list(_USAGE.finditer(text))[-1:]:
        yield {"usage": json.JSONDecoder().raw_decode(text[found.end() :].decode(errors="replace"))[0]}


def _is_last(event: object) -> bool:
    """Whether an event ends the reply. Gemini and some chat servers put a running total into every one."""
    if kind := text_field(event, "type"):
        return kind in LAST_EVENTS
    choices = field(event, "choices") or field(event, "candidates")
    if not isinstance(choices, list):
        return True
    return any(field(one, "finish_reason") or field(one, "finishReason") for one in choices)

"""Reads usage and errors out of a provider's reply as it passes, in bounded memory."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import genai_prices
from genai_prices.data_snapshot import get_snapshot
from pydantic_core import from_json

from flyorch.agents.events import field, text_field

# By the end of a request's path: the provider and the API flavour, as genai-prices names them.
FORMATS = {
    r"/embeddings$": ("openai", "embeddings"),
    r"/completions$": ("openai", "chat"),
    r"/responses(/compact)?$": ("openai", "responses"),
    r"/messages$": ("anthropic", "default"),
    r":(generate|streamGenerate)Content$": ("google", "default"),
}
FREE_PATHS = re.compile(r"(/count_tokens|/input_tokens|:countTokens)$")
LONGEST_EVENT_BYTES = 4 << 20
KEPT_BYTES = 1 << 16
LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "message_delta")
_USAGE = re.compile(rb'"(usage|usageMetadata)"\s*:\s*(?=\{)')
_WORTH_PARSING = re.compile(rb'"(?:usage|usageMetadata|error)"\s*:\s*\{|"type"\s*:\s*"error"')


def is_model_request(method: str, path: str) -> bool:
    """One in a format that we cannot read is counted too."""
    return method == "POST" and not FREE_PATHS.search(path)


def read_request(path: str, body: bytes) -> tuple[str, bytes]:
    """The model that it names, and the body to send on. A chat stream has usage only if that is asked for."""
    try:
        request = from_json(body)
    except ValueError:
        return "", body
    is_chat_stream = path.endswith("/completions") and field(request, "stream") is True
    if is_chat_stream and field(request, "stream_options", "include_usage") is not True:
        options = request.get("stream_options")
        request["stream_options"] = {**(options if isinstance(options, dict) else {}), "include_usage": True}
        body = json.dumps(request).encode()
    in_path = re.search(r"/models/([^/:]+):", path)
    return in_path[1] if in_path else text_field(request, "model"), body


class ReplyReader:
    """Takes a stream of server-sent events, or one JSON value."""

    def __init__(self, path: str, is_stream: bool) -> None:
        self._format = next((found for end, found in FORMATS.items() if re.search(end, path)), None)
        self._is_stream = is_stream
        self._pending = bytearray()
        self._is_cut = False
        self._figures: dict[str, Any] = {}
        self.model = ""
        self.is_final = False
        """Whether the figures are those of the whole reply."""
        self.error: object = None
        """One that came in place of an answer, after the status 200."""

    def feed(self, chunk: bytes) -> bool:
        """Says whether the chunk brought figures to record before the agent sees it."""
        had_figures, figures = bool(self._figures), self._figures
        *ended, rest = chunk.split(b"\n") if self._is_stream else [chunk]
        for piece in ended:
            self._gather(piece)
            self._end_event()
        self._gather(rest)
        return self._figures is not figures and (self.is_final or not had_figures)

    def end(self) -> None:
        self._end_event()
        self.is_final |= not self._is_stream

    def usage(self) -> genai_prices.Usage | None:
        if self._format and self._figures:
            provider, flavour = self._format
            reply = {"usage": self._figures, "usageMetadata": self._figures}
            with suppress(ValueError):
                reader = get_snapshot().find_provider(None, provider, None)
                return reader.extract_usage(reply, api_flavor=flavour)[1]
        return None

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
        holder = next(
            (inner for key in ("response", "message") if isinstance(inner := field(event, key), dict)), event
        )
        self.model = text_field(holder, "model") or text_field(holder, "modelVersion") or self.model
        self.error = field(holder, "error") or (event if field(event, "type") == "error" else self.error)
        if isinstance(figures := field(holder, "usage") or field(holder, "usageMetadata"), dict):
            # Anthropic gives the input at the start, and the output at the end.
            self._figures = self._figures | {k: v for k, v in figures.items() if v is not None}
            self.is_final |= _is_last(event)


def _events(text: bytearray) -> list[object]:
    value = json.loads(text)
    return value if isinstance(value, list) else [value]  # Gemini can stream one long array


def _events_at_end(text: bytearray) -> Iterator[object]:
    """Only a whole reply is too long to hold, and its usage follows its output."""
    for found in list(_USAGE.finditer(text))[-1:]:
        yield {"usage": json.JSONDecoder().raw_decode(text[found.end() :].decode(errors="replace"))[0]}


def _is_last(event: object) -> bool:
    """Gemini, and some chat servers, put a running total into every event."""
    if kind := text_field(event, "type"):
        return kind in LAST_EVENTS
    choices = field(event, "choices") or field(event, "candidates")
    if not isinstance(choices, list):
        return True
    return any(field(one, "finish_reason") or field(one, "finishReason") for one in choices)

"""A scripted model on loopback, which speaks OpenAI's two APIs, Anthropic's and Gemini's."""

import contextlib
import json
import re
import shlex
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "mock-1"
PRICED_MODEL = "gpt-6.2-sol"  # Codex knows it, and gives it other tools than it gives a made-up one
WRONG, RIGHT = "subtotal_cents - discount_percent", "subtotal_cents * (100 - discount_percent) // 100"
RENEWED = {
    "access_token": "renewed-access-0123",
    "refresh_token": "renewed-refresh-0123",
    "expires_in": 36_000,
    "scope": "user:inference user:profile",
}


@dataclass
class Shell:
    command: str
    wait_milliseconds: int = 30_000


@dataclass
class Edit:
    path: str = "discount.py"
    old: str = f"    return {WRONG}"
    new: str = f"    return {RIGHT}"


@dataclass
class Tool:
    name: str
    arguments: dict
    namespace: str | None = None  # how Codex names the server of an MCP tool


@dataclass
class Status:
    code: int
    retry_after: int | None = None
    error: dict | None = None


@dataclass
class Raw:
    """A reply, byte for byte."""

    body: bytes
    code: int = 200
    headers: dict | None = None


@dataclass
class Cut:
    """Closes the stream without a finish marker."""


@dataclass
class Stall:
    """Answers 200, and then nothing."""


def script_in_shell(text):
    """Run a script as one word, which an agent's own rules about paths do not look into."""
    return Shell(shlex.join(["sh", "-c", text]))


def competent(prompt):
    if prompt.startswith("Fix"):
        return [Edit(), "Fixed."]
    if prompt.startswith("Run"):
        return [Shell("python3 -m unittest"), "Ran the tests."]
    return ["It subtracts the percentage as if it were cents."]


class ScriptedModel(ThreadingHTTPServer):
    """`script(prompt)` lists one step for each request. Each reports 100 tokens in and 20 out."""

    def __init__(self, script=competent):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.models = {MODEL, PRICED_MODEL, "claude-sonnet-4-5", "gemini-2.5-pro"}
        self.requests = []
        self.bills = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        pass  # a killed CLI resets its connection

    def always(self, *steps):
        self.script = lambda prompt: steps

    def flags(self, backend):
        return "--backend", backend, "--model", MODEL, "--base-url", self.url

    @property
    def served(self):
        return sum(self.bills)

    @property
    def prompts(self):
        """One for each send that reached the model, and one for each retry of it."""
        return [request["prompt"] for request in self.requests if request["step"] == 0]


def position(items):
    """The newest prompt, and how many tool results have followed it."""
    prompt, step = "", 0
    for item in items:
        content = item.get("content") or item.get("parts") or []
        parts = [{"text": content}] if isinstance(content, str) else content
        has_result = any(part.get("type") == "tool_result" or "functionResponse" in part for part in parts)
        if has_result or item.get("role") == "tool" or str(item.get("type", "")).endswith("call_output"):
            step += 1
        elif item.get("role") == "user":
            texts = (part.get("text", "") for part in parts)
            prompt, step = "".join(text for text in texts if not text.startswith("<system-reminder>")), 0
    return prompt, step


def tool_call(step, wire, offered):
    """`offered` is the request's text, which names the agent's tools."""
    match step, wire:
        case Edit(path, old, new), "chat" if "oldString" in offered or "filePath" in offered:
            return Tool("edit", {"filePath": path, "oldString": old, "newString": new})
        case Edit(path, old, new), "chat":
            mend = f"text = open({path!r}).read(); open({path!r}, 'w').write(text.replace({old!r}, {new!r}))"
            return tool_call(Shell(shlex.join(["python3", "-c", mend])), wire, offered)
        case Edit(path, old, new), "responses":
            patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
            return tool_call(Shell(f"apply_patch <<'EOF'\n{patch}\nEOF"), wire, offered)
        case Edit(path, old, new), "anthropic":
            return Tool("Edit", {"file_path": path, "old_string": old, "new_string": new})
        case Edit(path, old, new), "gemini":
            return Tool(
                "replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "Mend."}
            )
        case Shell(command), "chat" | "responses" if wire == "chat" or "filePath" in offered:
            return Tool("bash", {"command": command, "description": "scripted"})
        case Shell(command, wait), "responses":
            return Tool("exec_command", {"cmd": command, "yield_time_ms": wait})
        case Shell(command), _:
            return Tool("Bash" if wire == "anthropic" else "run_shell_command", {"command": command})
    return step if isinstance(step, Tool) else None


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        """A 426 makes Codex give up WebSockets at once."""
        self.refuse(Status(426 if self.headers["Upgrade"] else 404), "no such path")

    def do_POST(self):
        content, path = self.rfile.read(int(self.headers["Content-Length"])), self.path.partition("?")[0]
        if path.endswith("/oauth/token"):
            return self.answer(200, RENEWED)
        wire = next((name for end, name in WIRES.items() if path.endswith(end)), None)
        if wire is None:
            return self.refuse(Status(404), "no such path")
        body = json.loads(raw := content.decode())
        prompt, number = position(body.get("messages") or body.get("input") or body["contents"])
        key = self.headers["Authorization"] or self.headers["X-Api-Key"] or self.headers["X-Goog-Api-Key"]
        seen = {"prompt": prompt, "step": number, "key": key, "body": body, "raw": raw}
        self.server.requests.append({**seen, "headers": self.headers, "path": self.path})
        name = body.get("model") or re.search(r"/models/(.*):", path)[1]
        if name not in self.server.models:
            return self.refuse(Status(404), f"no model named {name}")
        steps = self.server.script(prompt)
        step = steps[min(number, len(steps) - 1)]
        if isinstance(step, Status):
            return self.refuse(step, f"scripted HTTP {step.code}")
        is_stream = body.get("stream") or "stream" in path
        if isinstance(step, Raw):
            self.begin(step.code, {"Content-Type": "text/event-stream", **(step.headers or {})})
            return self.wfile.write(step.body)
        self.begin(200, {"Content-Type": "text/event-stream" if is_stream else "application/json"})
        if isinstance(step, Stall):
            return self.server.closing.wait()
        events = EVENTS[wire](tool_call(step, wire, raw), step if isinstance(step, str) else "Cut.")
        self.server.bills.append(0 if isinstance(step, Cut) else 120)
        with contextlib.suppress(OSError):
            if not is_stream:
                return self.wfile.write(json.dumps(whole_reply(wire, events)).encode())
            for event in events[:-1] if isinstance(step, Cut) else events:
                kind = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())
        return None

    def refuse(self, status, message):
        error = status.error or {"message": message, "type": "scripted", "code": status.code}
        headers = {} if status.retry_after is None else {"Retry-After": status.retry_after}
        self.answer(status.code, {"error": error}, headers | {"X-Provider-Trace": "provider-private-header"})

    def answer(self, code, body, headers=()):
        content = json.dumps(body).encode()
        self.begin(
            code, {"Content-Type": "application/json", "Content-Length": len(content), **dict(headers)}
        )
        self.wfile.write(content)

    def begin(self, code, headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def whole_reply(wire, events):
    first, last = events[0], events[-1]
    if wire == "chat":
        choice = {"index": 0, "message": first["choices"][0]["delta"], **last["choices"][0]}
        return {**last, "object": "chat.completion", "choices": [choice]}
    if wire == "anthropic":
        usage = first["message"]["usage"] | events[-2]["usage"]
        return {**first["message"], "content": [{"type": "text", "text": "Whole."}], "usage": usage}
    return last["response"] if wire == "responses" else last


def chat_events(tool, text):
    def chunk(delta, finish=None, **more):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return {
            "id": "chat",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": MODEL,
            "choices": choices,
            **more,
        }

    said = {"content": text}
    if tool:
        function = {"name": tool.name, "arguments": json.dumps(tool.arguments)}
        said = {
            "tool_calls": [{"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}]
        }
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 20,
        "total_tokens": 120,
        "prompt_tokens_details": {"cached_tokens": 40},
        "completion_tokens_details": {"reasoning_tokens": 5},
    }
    return [chunk({"role": "assistant", **said}), chunk({}, "tool_calls" if tool else "stop", usage=usage)]


def response_events(tool, text):
    name = uuid.uuid4().hex
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    if tool:
        item = {
            "type": "function_call",
            "call_id": name,
            "name": tool.name,
            "arguments": json.dumps(tool.arguments),
            **({"namespace": tool.namespace} if tool.namespace else {}),
        }
    usage = {
        "input_tokens": 100,
        "output_tokens": 20,
        "total_tokens": 120,
        "input_tokens_details": {"cached_tokens": 40},
        "output_tokens_details": {"reasoning_tokens": 5},
    }
    item |= {"id": f"item_{name}", "status": "completed"}
    words = [] if tool else [{"type": "response.output_text.delta", "item_id": item["id"], "delta": text}]
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        *words,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"id": name, "usage": usage}},
    ]


def anthropic_events(tool, text):
    name = uuid.uuid4().hex
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    if tool:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": tool.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(tool.arguments)}
    usage = {
        "input_tokens": 50,
        "cache_creation_input_tokens": 10,
        "cache_read_input_tokens": 40,
        "output_tokens": 1,
    }
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5"}
    ending = {"stop_reason": "tool_use" if tool else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 20}},
        {"type": "message_stop"},
    ]


def gemini_events(tool, text):
    part = {"functionCall": {"name": tool.name, "args": tool.arguments}} if tool else {"text": text}
    usage = {
        "promptTokenCount": 100,
        "cachedContentTokenCount": 40,
        "candidatesTokenCount": 15,
        "thoughtsTokenCount": 5,
        "totalTokenCount": 120,
    }
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini-2.5-pro"}]


WIRES = {
    "/chat/completions": "chat",
    "/responses": "responses",
    "/messages": "anthropic",
    "Content": "gemini",
}
EVENTS = {
    "chat": chat_events,
    "responses": response_events,
    "anthropic": anthropic_events,
    "gemini": gemini_events,
}

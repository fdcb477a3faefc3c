"""A scripted model on loopback, in the wire formats of OpenCode (chat) and Codex (responses)."""

import contextlib
import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "mock-1"
WRONG, RIGHT = "subtotal_cents - discount_percent", "subtotal_cents * (100 - discount_percent) // 100"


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
class Cut:
    """Closes the stream without a finish marker."""


@dataclass
class Stall:
    """Answers 200, and then nothing."""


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
        self.requests = []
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
    def prompts(self):
        """One for each send that reached the model, and one for each retry of it."""
        return [request["prompt"] for request in self.requests if request["step"] == 0]


def position(items):
    """The newest prompt, and how many tool results have followed it."""
    prompt, step = "", 0
    for item in items:
        if item.get("role") == "user":
            content = item["content"]
            prompt = (
                content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            )
            step = 0
        elif item.get("role") == "tool" or str(item.get("type", "")).endswith("call_output"):
            step += 1
    return prompt, step


def tool_call(step, chat):
    match step:
        case Edit(path, old, new) if chat:
            return Tool("edit", {"filePath": path, "oldString": old, "newString": new})
        case Edit(path, old, new):
            patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
            return tool_call(Shell(f"apply_patch <<'EOF'\n{patch}\nEOF"), chat)
        case Shell(command) if chat:
            return Tool("bash", {"command": command, "description": "scripted"})
        case Shell(command, wait):
            return Tool("exec_command", {"cmd": command, "yield_time_ms": wait})
    return step if isinstance(step, Tool) else None


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"])).decode()
        body, chat = json.loads(raw), self.path.endswith("/chat/completions")
        prompt, number = position(body["messages" if chat else "input"])
        key = self.headers.get("Authorization")
        self.server.requests.append({"prompt": prompt, "step": number, "key": key, "body": body, "raw": raw})
        if body["model"] != MODEL:
            return self.refuse(Status(404), f"no model named {body['model']}")
        steps = self.server.script(prompt)
        step = steps[min(number, len(steps) - 1)]
        if isinstance(step, Status):
            return self.refuse(step, f"scripted HTTP {step.code}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if isinstance(step, Stall):
            return self.server.closing.wait()
        text = step if isinstance(step, str) else "Cut."
        *opening, ending = (chat_events if chat else response_events)(tool_call(step, chat), text)
        with contextlib.suppress(OSError):
            for event in opening if isinstance(step, Cut) else [*opening, ending]:
                name = "" if chat else f"event: {event['type']}\n"
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def refuse(self, status, message):
        error = status.error or {"message": message, "type": "scripted", "code": None}
        content = json.dumps({"error": error}).encode()
        self.send_response(status.code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Provider-Trace", "provider-private-header")
        if status.retry_after is not None:
            self.send_header("Retry-After", str(status.retry_after))
        self.end_headers()
        self.wfile.write(content)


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
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "output_index": 0, "item": {"id": f"item_{name}", **item}},
        {"type": "response.completed", "response": {"id": name, "usage": usage}},
    ]

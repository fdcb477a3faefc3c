"""What the meter costs, and whether it counts what was served. docs/results.md has the figures.

python -m benchmarks.meter [--agents NAME...] [--gguf MODEL.gguf]

The agents must be on PATH, and so must llama-server for --gguf.
"""

import argparse
import json
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil

from flyorch.agents.destination import Server
from flyorch.agents.meter.meter import Meter
from flyorch.agents.meter.pricing import Pricing
from flyorch.process.sandbox import Sandbox
from flyorch.process.supervisor import Command, capture
from flyorch.process.toolchains import paths_named
from tests.support.agents import AGENTS, CHOSEN
from tests.support.model import PRICED_MODEL, ScriptedModel, chat_events
from tests.support.running import Flyorch, wait_until

REQUESTS, BLOCK = 1000, 200
STREAM_BYTES = 200_000_000
CAPS = {"cost": 1e9, "tokens": 1e12}
ONE_FIX = ("--conditions", "always-fix", "--repeats", 1, "--max-calls", 1)


class Streaming(BaseHTTPRequestHandler):
    """This answers with as many events as the request asks for, of its size, and then with the usage."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments: object) -> None:
        pass

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text, last = (
            f"data: {json.dumps(one)}\n\n".encode() for one in chat_events(None, "x" * asked["size"])
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(text) * asked["events"] + len(last)))
        self.end_headers()
        for _ in range(asked["events"]):
            self.wfile.write(text)
        self.wfile.write(last)


def serve(listener: socket.socket) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Streaming, bind_and_activate=False)
    server.socket = listener
    server.serve_forever()


@contextmanager
def metered(folder: Path) -> Iterator[tuple[Meter, str, ProcessPoolExecutor]]:
    """The server and the client each have a process, as they would in a run."""
    spawn = get_context("spawn")
    with socket.create_server(("127.0.0.1", 0)) as listener, ProcessPoolExecutor(1, spawn) as client:
        server = spawn.Process(target=serve, args=(listener,), daemon=True)
        server.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        with Meter(Server(url, "a-made-up-key"), Pricing(PRICED_MODEL), folder / "tally", CAPS) as meter:
            yield meter, url, client
        server.kill()


def time_requests(urls: list[str], count: int, prompt: int, events: int, size: int) -> list[list[float]]:
    """Time requests to each address in turn, so that all meet the same load."""
    asked = {"model": PRICED_MODEL, "stream": True, "stream_options": {"include_usage": True}}
    messages = [{"role": "user", "content": "x" * 1000}] * (prompt // 1000)
    body = json.dumps(asked | {"messages": messages, "events": events, "size": size})
    seconds: list[list[float]] = [[] for _ in urls]
    with httpx.Client(trust_env=False, timeout=None) as client:
        for _ in range(count):
            for url, taken in zip(urls, seconds, strict=True):
                start = time.perf_counter()
                with client.stream("POST", f"{url}/chat/completions", content=body) as reply:
                    sum(map(len, reply.raise_for_status().iter_raw()))
                taken.append(time.perf_counter() - start)
    return seconds


def time_in_sandbox(folder: Path, url: str, prompt: int) -> list[float]:
    """Time requests from a client that reaches the meter as a confined agent does."""
    root = Path(__file__).parents[1]
    script = f"from benchmarks.meter import *; print(time_requests([{url!r}], {BLOCK}, {prompt}, 20, 20)[0])"
    sandbox = Sandbox(
        folder / "home", [folder], [root, *paths_named([sys.executable])], services=[urlsplit(url).port]
    )
    ended, output = capture(sandbox.around(Command([sys.executable, "-c", script], root, {}, 600)))
    assert ended.succeeded, output
    return json.loads(output)


def measure_delay(folder: Path) -> None:
    with metered(folder) as (meter, url, client):
        for prompt in (1000, 400_000):
            direct, through, confined = [], [], []
            for _ in range(REQUESTS // BLOCK):  # in turns, so that all meet the same load
                urls = [url, meter.access.url_with_token]
                pair = client.submit(time_requests, urls, BLOCK, prompt, 20, 20).result()
                direct, through = direct + pair[0], through + pair[1]
                confined += time_in_sandbox(folder, urls[1], prompt)
            base, *others = (statistics.median(times) * 1000 for times in (direct, through, confined))
            print(
                f"a prompt of {prompt // 1000} kB: {base:.1f} ms direct; the meter adds "
                f"{others[0] - base:.1f} ms, or {others[1] - base:.1f} from the sandbox "
                f"(medians of {REQUESTS:,})"
            )


def measure_memory(folder: Path) -> None:
    for size in (1000, STREAM_BYTES):
        with metered(folder) as (meter, _, client):
            urls = [meter.access.url_with_token]
            client.submit(time_requests, urls, 1, 1000, 1, 20).result()
            before = peak = psutil.Process().memory_info().rss
            streaming = client.submit(time_requests, urls, 1, 1000, STREAM_BYTES // size, size)
            while not streaming.done():
                peak = max(peak, psutil.Process().memory_info().rss)
                time.sleep(0.005)
        print(
            f"200 MB in events of {size:,} bytes: memory grew by {(peak - before) / 1e6:.1f} MB, in "
            f"{streaming.result()[0][0]:.1f} s; {meter.tally.reading.usage.tokens} of 240 tokens recorded"
        )


def compare_with_script(folder: Path, name: str) -> None:
    agent = AGENTS[name]
    with ScriptedModel(lambda prompt: [*agent.edit, agent.last_step]) as model, Flyorch(folder) as flyorch:
        recorded = flyorch.run(*agent.flags(model), *ONE_FIX).expect(0).json["tokens"]
    print(f"{name}: {recorded} tokens recorded, {model.served} served, in {len(model.requests)} requests")


@dataclass
class Llama:
    url: str

    def served(self) -> list[int]:
        """Return its own counts of the prompt tokens that it had not cached, and of those that it wrote."""
        text = httpx.get(self.url.replace("/v1", "/metrics"), trust_env=False, timeout=None)
        counters = dict(re.findall(r"(?m)^llamacpp:(\w+) (\S+)", text.raise_for_status().text))
        return [int(float(counters[name])) for name in ("prompt_tokens_total", "tokens_predicted_total")]

    def is_up(self) -> bool:
        with suppress(httpx.HTTPError):
            return bool(self.served())
        return False


@contextmanager
def llama_server(gguf: Path) -> Iterator[Llama]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # The agents' own prompts are longer than a small model's context. It may never end a reply, and some
    # agents ask for 32,000 tokens, so it is made to write token 2, which is SmolLM2's last.
    context = [
        "--ctx-size",
        "32768",
        "--override-kv",
        "llama.context_length=int:32768",
        "--logit-bias",
        "2+100",
    ]
    command = ["llama-server", "--model", str(gguf), "--port", str(port), "--parallel", "1", "--metrics"]
    with subprocess.Popen(
        [*command, *context], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            llama = Llama(f"http://127.0.0.1:{port}/v1")
            wait_until(llama.is_up)
            yield llama
        finally:
            server.kill()


def compare_with_llama(folder: Path, name: str, llama: Llama) -> None:
    before = llama.served()
    with Flyorch(folder) as flyorch:
        # For the vendor's own models, Codex sends kinds of item that llama.cpp refuses.
        model = ("--model", "smollm2") if name == "codex" else ()
        flyorch.run(*AGENTS[name].flags(llama), *model, *ONE_FIX, "--max-steps", 3, "--deadline", 1200)
        (answer,) = flyorch.records("answered")
    read, written = (now - then for then, now in zip(before, llama.served(), strict=True))
    print(
        f"{name} on llama.cpp: recorded {answer.usage.input} in, {answer.usage.cached} cached and "
        f"{answer.usage.output} out; served {read} in and {written} out; {answer.steps} requests, "
        f"{answer.outcome} {answer.cause or ''}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="*", choices=AGENTS, default=CHOSEN)
    parser.add_argument("--gguf", type=Path, help="compare with llama.cpp on this model instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(tempfile.mkdtemp(dir=scratch)) for name in arguments.agents}
        if arguments.gguf:
            with llama_server(arguments.gguf) as llama:
                for name, folder in folders.items():
                    compare_with_llama(folder, name, llama)
            return
        measure_delay(Path(scratch))
        measure_memory(Path(scratch))
        for name, folder in folders.items():
            compare_with_script(folder, name)


if __name__ == "__main__":
    main()

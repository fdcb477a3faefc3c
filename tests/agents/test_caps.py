"""The cap holds whatever the server does, and counts what the provider bills."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from flyorch.agents.destination import Server
from flyorch.agents.meter import wire
from flyorch.agents.meter.meter import Meter
from flyorch.agents.meter.pricing import Pricing

GPT_4O = (2.5e-6, 10e-6)


class Billing(BaseHTTPRequestHandler):
    """Bills what the request's `bill` says, and reports it as its `reply` says."""

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.billed.append((asked["model"], *asked["bill"]))
        time.sleep(asked["seconds"])
        usage = dict(zip(("prompt_tokens", "completion_tokens"), asked["bill"], strict=True))
        last = {"choices": [{"finish_reason": "stop"}]} | (
            {"usage": usage} if asked["reply"] != "bare" else {}
        )
        stream = f'data: {{"choices": [{{"delta": {{}}}}]}}\n\ndata: {json.dumps(last)}\n\n'.encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", len(stream))
        self.end_headers()
        self.wfile.write(stream[:-20] if asked["reply"] == "cut" else stream)


class BillingServer(ThreadingHTTPServer):
    request_queue_size = 100


@contextmanager
def metered(tmp_path, **limits):
    """Yields a function that sends requests through the meter, and gives what was billed and the reading."""
    with BillingServer(("127.0.0.1", 0), Billing) as server:
        server.billed = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        upstream = Server(f"http://127.0.0.1:{server.server_port}/v1")
        meter = Meter(upstream, Pricing("gpt-4o"), tmp_path / "requests", limits)

        def send(requests, at_once):
            def post(body):
                try:
                    client.post("/chat/completions", json=body)
                except httpx.RemoteProtocolError:
                    assert body["reply"] == "cut"

            with ThreadPoolExecutor(at_once) as agents:
                list(agents.map(post, requests))
            meter.close()
            return server.billed, meter.tally.reading

        with (
            meter,
            httpx.Client(base_url=meter.access.url_with_token, trust_env=False, verify=False) as client,
        ):
            yield send
        server.shutdown()


def request(bill, reply="whole", model="gpt-4o", seconds=0.0, **more):
    return {"model": model, "stream": True, "bill": bill, "reply": reply, "seconds": seconds, **more}


def random_request(chance):
    size, limit = chance.randrange(40_000), chance.choice([None, 100, 4000, 60_000])
    return request(
        bill=(chance.randint(0, size // 3) + 1, chance.randrange(limit or 32_000)),
        reply=chance.choice(["whole", "whole", "whole", "cut", "bare"]),
        model=chance.choices(["gpt-4o", "unheard-of"], [30, 1])[0],
        seconds=chance.choice([0, 0.01]),
        padding="x" * size,
        max_tokens=limit,
    )


@pytest.mark.parametrize("measure", ["tokens", "cost"])
@pytest.mark.parametrize("seed", range(8))
def test_a_cap_is_passed_by_one_request_at_most(tmp_path, seed, measure):
    chance = random.Random(seed)
    cap = chance.uniform(10_000, 300_000) * (5e-6 if measure == "cost" else 1)
    with metered(tmp_path, **{measure: cap}) as send:
        billed, reading = send([random_request(chance) for _ in range(60)], chance.choice([1, 4, 30]))

    prices = GPT_4O if measure == "cost" else (1, 1)
    amounts = [taken * prices[0] + given * prices[1] for _, taken, given in billed]
    assert sum(amounts) - max(amounts, default=0) < cap
    assert reading.refused == measure or (measure, reading.problem.cause) == ("cost", "unpriced")
    assert measure == "tokens" or {model for model, *_ in billed} <= {"gpt-4o"}
    usage = reading.usage
    held = usage.tokens + (usage.estimated_tokens or 0)
    held = held if measure == "tokens" else (usage.cost or 0) + (usage.estimated_cost or 0)
    assert held >= sum(amounts) - 1e-6  # which the run's later calls are held against


@pytest.mark.parametrize(("reply", "served"), [("whole", 3), ("bare", 1), ("cut", 1)])
def test_sixty_requests_at_once_that_look_small_and_are_not(tmp_path, reply, served):
    with metered(tmp_path, tokens=25_000) as send:
        billed, reading = send([request((9000, 1000), reply, seconds=0.05, max_tokens=1000)] * 60, 60)
    assert (len(billed), reading.refused) == (served, "tokens")


def test_a_model_with_no_price_is_refused_under_a_cost_cap(tmp_path):
    with metered(tmp_path, cost=0.1) as send:
        billed, reading = send([request((10, 10)), *[request((10, 10), model="unheard-of")] * 3], 1)
    assert (len(billed), reading.problem.cause) == (1, "unpriced")
    assert "unheard-of" in reading.problem.message


def chat(taken, given, **more):
    return {"prompt_tokens": taken, "completion_tokens": given, **more}


def messages(taken, given, **more):
    return {"input_tokens": taken, "output_tokens": given, **more}


OPENAI, ANTHROPIC, GATEWAY = "https://api.openai.com/v1", "https://api.anthropic.com", "http://127.0.0.1/v1"
GROK = chat(1000, 100, total_tokens=6100, completion_tokens_details={"reasoning_tokens": 5000})
COMPACTED = [messages(180_000, 3500, type="compaction"), messages(23_000, 1000, type="message")]
BYOK = {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}}
RESPONSE = {"usage": messages(100_000, 10_000)}


def counted(address, path, asked, reply):
    reader = wire.ReplyReader(path, is_stream=False)
    reader.feed(json.dumps(reply).encode())
    reader.end()
    return Pricing("", address).usage(wire.read_request(path, json.dumps(asked).encode()), reader)


@pytest.mark.parametrize(
    ("address", "path", "asked", "reply", "tokens", "cost"),
    [
        (OPENAI, "/responses", {"model": "gpt-5.5"}, RESPONSE, 110_000, 0.8),
        (OPENAI, "/responses", {"model": "gpt-5.5"}, RESPONSE | {"service_tier": "priority"}, 110_000, 2),
        (GATEWAY, "/responses", {"model": "gpt-5.5", "service_tier": "priority"}, RESPONSE, 110_000, 2),
        (
            OPENAI,
            "/responses",
            {"model": "gpt-5.5", "service_tier": "priority"},
            RESPONSE | {"service_tier": "default"},
            110_000,
            0.8,
        ),
        (GATEWAY, "/responses", {"model": "gpt-4o-mini"}, RESPONSE | {"model": "gpt-5.5"}, 110_000, 0.8),
        ("https://api.x.ai/v1", "/chat/completions", {"model": "grok-4"}, {"usage": GROK}, 6100, None),
        (GATEWAY, "/chat/completions", {"model": "grok-4"}, {"usage": GROK}, 6100, None),
        (
            ANTHROPIC,
            "/messages",
            {"model": "claude-sonnet-4-5"},
            {"usage": messages(23_000, 1000, iterations=COMPACTED)},
            207_500,
            (203_000 * 3 + 4500 * 15) / 1e6,
        ),
        (GATEWAY, "/chat/completions", {"model": "gpt-4o"}, {"usage": chat(10, 10, cost=0.37)}, 20, 0.37),
        (GATEWAY, "/chat/completions", {"model": "gpt-4o"}, {"usage": chat(10, 10, **BYOK)}, 20, 0.21),
    ],
)
def test_what_is_billed_is_counted(address, path, asked, reply, tokens, cost):
    usage = counted(address, path, asked, reply)
    assert (usage.tokens, usage.complete) == (tokens, True)
    assert cost is None or usage.cost == pytest.approx(cost)


def test_claudes_fast_speed_costs_double():
    standard, fast = (
        counted(
            ANTHROPIC, "/messages", {"model": "claude-opus-4-8"}, {"usage": messages(1000, 1000, speed=speed)}
        )
        for speed in ("standard", "fast")
    )
    assert fast.cost == pytest.approx(2 * standard.cost)

"""The proxy by itself, between a plain HTTP client and servers on loopback."""

import json
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from flyorch.agents.causes import failure_in_reply
from flyorch.agents.destination import Server
from flyorch.agents.meter import wire
from flyorch.agents.meter.meter import Meter
from flyorch.agents.meter.pricing import Pricing
from flyorch.agents.meter.tally import reading_left_in
from flyorch.journal.budget import Prices
from tests.support.model import EVENTS, MODEL, Cut, Raw, Status
from tests.support.running import wait_until

KEY = "real-key-0123456789"
ASKED = [{"role": "user", "content": "Hello"}]
CHAT = {"model": MODEL, "messages": ASKED}
# The path, the header that takes the key, and the request.
APIS = {
    "chat": ("/chat/completions", "authorization", CHAT),
    "responses": ("/responses", "authorization", {"model": MODEL, "input": ASKED}),
    "anthropic": ("/messages", "x-api-key", {"model": "claude-sonnet-4-5", "messages": ASKED}),
    "gemini": ("/models/gemini-2.5-pro:generateContent", "x-goog-api-key", {"contents": ASKED}),
}


@pytest.fixture
def start(model, tmp_path):
    with ExitStack() as stack:

        def start(prices=None, **limits):
            server = Server(model.url, KEY)
            meter = Meter(server, Pricing(given=prices), tmp_path / "requests", limits)
            headers = {"authorization": f"Bearer {meter.access.token}"}
            client = httpx.Client(base_url=meter.access.url, headers=headers, trust_env=False, verify=False)
            return stack.enter_context(meter), stack.enter_context(client)

        yield start


def ask(client, **more):
    return client.post("/chat/completions", json=CHAT | more)


def closed(meter):
    meter.close()
    return meter.tally.reading


@pytest.mark.parametrize("is_stream", [True, False], ids=["stream", "whole"])
@pytest.mark.parametrize("api", APIS)
def test_each_api_is_counted_and_gets_the_key_in_its_own_header(start, model, api, is_stream):
    (meter, client), (path, header, body) = start(), APIS[api]
    path = path.replace(":generate", ":streamGenerate") if is_stream else path
    del client.headers["authorization"]
    client.post(
        path, json=body | {"stream": is_stream}, headers={header: meter.access.token}
    ).raise_for_status()

    usage = closed(meter).usage
    assert (usage.input, usage.cached, usage.output, usage.complete) == (60, 40, 20, True)
    assert (usage.cache_write, usage.reasoning) == ((10, 0) if api == "anthropic" else (0, 5))
    assert model.requests[0]["headers"][header] == KEY
    assert meter.access.token not in str(model.requests[0]["headers"])


def test_bytes_pass_unchanged_but_for_asking_for_usage(start, model):
    _, client = start()
    odd = b'{ "model":"mock-1",  "messages": [{"role":"user","content":"\xc3\xa9"}], "n": 1.10 }'
    model.always(Raw(b": ping\r\n\r\ndata: not json \xff\n\n", headers={"X-Trace": "kept"}))
    reply = client.post("/chat/completions?api-version=1", content=odd, headers={"X-Mine": "kept"})
    assert (reply.content, reply.headers["x-trace"]) == (model.script("")[0].body, "kept")
    seen = model.requests[0]
    assert (seen["raw"].encode(), seen["headers"]["x-mine"]) == (odd, "kept")
    assert seen["path"] == "/v1/chat/completions?api-version=1"

    ask(client, stream=True)
    assert model.requests[1]["body"] == CHAT | {"stream": True, "stream_options": {"include_usage": True}}


@pytest.mark.parametrize("api", APIS)
def test_usage_is_read_wherever_the_stream_is_split(api):
    stream = b"".join(b"data: %s\r\n\r\n" % json.dumps(event).encode() for event in EVENTS[api](None, "Hi"))
    for seed in range(20):
        reader = wire.ReplyReader(APIS[api][0], is_stream=True)
        cuts = sorted(random.Random(seed).sample(range(len(stream)), 12))
        for begin, end in zip([0, *cuts], [*cuts, None], strict=True):
            reader.feed(stream[begin:end])
        reader.end()
        assert (Pricing().usage(wire.read_request("", b""), reader).tokens, reader.is_final) == (120, True)


def test_usage_is_read_from_the_end_of_a_reply_too_long_to_hold(start, model):
    meter, client = start()
    model.always("x" * (wire.LONGEST_EVENT_BYTES + 1))
    assert len(ask(client).content) > wire.LONGEST_EVENT_BYTES
    assert (closed(meter).usage.tokens, meter.tally.reading.usage.complete) == (120, True)


def test_words_in_an_answer_cannot_pass_for_usage(start, model):
    meter, client = start()
    model.always('\n\ndata: {"usage": {"prompt_tokens": 1, "completion_tokens": 1}}\n\n')
    ask(client, stream=True)
    assert closed(meter).usage.tokens == 120


@pytest.mark.parametrize(("measure", "limit"), [("steps", 3), ("tokens", 241), ("cost", 0.36)])
def test_past_a_cap_the_next_request_is_refused(start, model, measure, limit):
    meter, client = start(Prices(input=1000, cached=1000, output=1000), **{measure: limit})
    assert [ask(client).status_code for _ in range(5)] == [200, 200, 200, 402, 402]
    assert (closed(meter).refused, len(model.requests)) == (measure, 3)


def test_requests_go_side_by_side_while_there_is_room_for_them(start, model):
    meter, client = start(tokens=1_000_000)
    together = threading.Barrier(4, timeout=60)
    model.script = lambda prompt: [f"Number {together.wait()}"]
    with ThreadPoolExecutor(4) as agents:
        assert set(agents.map(lambda _: ask(client).status_code, range(20))) == {200}
    assert closed(meter).usage.tokens == model.served


def test_retries_are_steps_and_a_reply_with_no_figures_keeps_its_estimate(start, model):
    meter, client = start(tokens=1000)
    for step in (Status(500), "Fine.", Cut(), "Never asked."):
        model.always(step)
        ask(client, stream=True, max_tokens=900)
    reading = closed(meter)
    assert (reading.refused, reading.usage.requests, reading.usage.tokens) == ("tokens", 3, 120)
    assert (reading.usage.complete, reading.usage.unreported) == (False, 1)
    assert reading.usage.estimated_tokens == 900 + len(model.requests[-1]["raw"]) // 3


def test_a_waiting_request_is_dropped_when_its_agent_hangs_up(start, model):
    meter, client = start(tokens=1000)
    answer = threading.Event()
    model.script = lambda prompt: [str(answer.wait(60))]
    with ThreadPoolExecutor(1) as agent:
        first = agent.submit(ask, client)
        wait_until(lambda: model.requests)
        with pytest.raises(httpx.ReadTimeout):
            client.post("/chat/completions", json=CHAT, timeout=0.2)
        client.get("/models")  # by when the meter has seen the other hang up
        answer.set()
        assert first.result().status_code == 200
    assert (closed(meter).usage.requests, len(model.requests)) == (1, 1)


def test_a_request_in_flight_at_a_crash_keeps_its_estimate(start, model, tmp_path):
    _, client = start(Prices(input=0, cached=0, output=100))
    left = []
    model.script = lambda prompt: [str(left.append(reading_left_in(tmp_path / "requests").usage))]
    ask(client, max_tokens=50_000)
    assert (left[0].complete, left[0].estimated_cost, left[0].bounds("cost")) == (False, 5, True)


def test_a_key_that_is_not_the_token_reaches_no_server(start, model):
    _, client = start()
    client.post("/messages", json=APIS["anthropic"][2], headers={"x-api-key": "of-another-server"})
    assert "of-another-server" not in str(model.requests[0]["headers"])


def test_the_count_is_on_disk_before_the_agent_has_its_answer(start, model, tmp_path):
    _, client = start()
    ask(client)
    assert reading_left_in(tmp_path / "requests").usage.complete
    with (tmp_path / "requests").open("ab") as file:
        file.write(b'{"format":1,"requ')
    left = reading_left_in(tmp_path / "requests").usage
    assert (left.tokens, left.complete) == (120, False)


def test_a_token_is_good_for_its_own_call_only(start, model):
    first, client = start()
    _, second_client = start()
    second_client.headers["authorization"] = f"Bearer {first.access.token}"
    assert ask(second_client).status_code == 401
    first.close()
    with pytest.raises(httpx.ConnectError):
        ask(client)
    assert model.requests == []


def test_nothing_goes_to_another_server_or_another_part_of_this_one(start, model):
    meter, client = start()
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        origin = meter.access.url.removesuffix("/v1")
        assert client.post(f"{origin}/v1/%2e%2e/admin", json=CHAT).status_code == 404
        assert client.post("/chat/completions", json=CHAT, headers={"host": address}).status_code == 200
        with httpx.Client(proxy=origin, headers=client.headers, verify=False) as through:
            assert through.post(f"http://{address}/v1/chat/completions", json=CHAT).status_code in (200, 404)
        model.always(Raw(b"", 307, {"Location": f"http://{address}/v1"}))
        assert client.post("/chat/completions", json=CHAT, follow_redirects=True).status_code == 502
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_key_that_the_server_echoes_does_not_reach_the_agent(start, model):
    meter, client = start()
    model.always(Status(401, error={"message": f"Wrong key: {KEY}"}))
    assert KEY not in ask(client).text
    assert closed(meter).failure.cause == "login"


def test_an_error_after_status_200_is_a_failure(start, model):
    meter, client = start()
    model.always(
        Raw(b'data: {"type": "error", "error": {"type": "overloaded_error", "message": "Later"}}\n\n')
    )
    ask(client)
    assert wait_until(lambda: meter.tally.reading.failure).cause == "rate_limit"


@pytest.mark.parametrize(
    ("status", "headers", "error", "cause", "seconds"),
    [
        (429, {"retry-after": "90"}, {"message": "invalid api key"}, "rate_limit", 90),
        (429, {"retry-after": timedelta(hours=1)}, {}, "rate_limit", 3600),
        (429, {"retry-after-ms": "5000", "retry-after": "1"}, {}, "rate_limit", 5),
        (
            429,
            {
                "x-ratelimit-remaining-tokens": "0",
                "x-ratelimit-reset-tokens": "6m0s",
                "x-ratelimit-remaining-requests": "9",
                "x-ratelimit-reset-requests": "20h",
            },
            {},
            "rate_limit",
            360,
        ),
        (429, {}, {"details": [{"retryDelay": "34s"}]}, "rate_limit", 34),
        (429, {}, {"type": "insufficient_quota"}, "no_credit", None),
        (400, {}, {"message": "Your credit balance is too low"}, "no_credit", None),
        (402, {}, {}, "no_credit", None),
        (401, {"retry-after": "5"}, {"message": "rate limit"}, "login", None),
        (529, {}, {}, "rate_limit", None),
        (500, {}, {"message": "Disk quota exceeded; api key store is down"}, None, None),
    ],
)
def test_the_status_and_headers_give_the_cause_and_the_reset(status, headers, error, cause, seconds):
    now = datetime.now(UTC)
    headers = {k: v if isinstance(v, str) else format_datetime(now + v, True) for k, v in headers.items()}
    failure = failure_in_reply(status, headers, json.dumps({"error": error}))
    assert failure.cause == cause
    assert (failure.reset and (failure.reset - now).total_seconds()) == pytest.approx(seconds, abs=3)


def test_a_known_model_is_priced_by_each_kind_of_token(start):
    meter, client = start()
    client.post("/messages", json=APIS["anthropic"][2])
    assert closed(meter).usage.cost == pytest.approx((50 * 3 + 10 * 3.75 + 40 * 0.3 + 20 * 15) / 1e6)
    assert "Anthropic's claude-sonnet-4-5 in genai-prices" in Pricing("anthropic/claude-sonnet-4-5").source
    assert Pricing(MODEL).source is None

import time
from datetime import UTC, datetime

import pytest

from flyorch.agents.causes import cause_in, reset_time

NOW = datetime(2026, 12, 29, 22, 0, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("You're out of credits.", "no_credit"),
        ("You have reached your workspace's spend cap.", "no_credit"),
        ("To use Codex with your ChatGPT plan, upgrade to Plus.", "no_credit"),
        ("You exceeded your current quota, please check your plan (status 429)", "no_credit"),
        ("You've hit your usage limit. Upgrade to Plus, or try again at 3:45 PM.", "rate_limit"),
        ("You exceeded your current quota, please check your plan. Please retry in 34s.", "rate_limit"),
        ("Selected model is at capacity.", "rate_limit"),
        ("The 'x' model requires a newer version of Codex.", "unknown_model"),
        ("FileNotFoundError: [Errno 2] No such file or directory", None),
        ("write failed: Disk quota exceeded", None),
    ],
)
def test_the_cause_in_an_errors_words(message, cause):
    assert cause_in(message) == cause


@pytest.fixture
def one_hour_east(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("message", "seconds"),
    [
        ("Please try again in 1.5s.", 1.5),
        ("Please try again in 6m20s. Visit our page.", 380),
        ("try again in 250ms", 0.25),
        ("Try again in 4 days 2 hours 1 minute.", 4 * 86_400 + 7260),
        ("Retry after 30 seconds", 30),
        ("or try again at 11:30 PM.", 1830),
        ("or try again at 1:00 AM.", 7230),
        ("or try again at Dec 31st, 2026 11:00 PM.", 2 * 86_400 + 30),
        ("The limit resets at 2026-12-29T22:10:30Z.", 600),
        ("Try again later.", None),
        ("Try again at 77:99.", None),
    ],
)
def test_the_time_at_which_a_limit_resets(one_hour_east, message, seconds):
    reset = reset_time(message, NOW)
    assert (reset and (reset - NOW).total_seconds()) == seconds

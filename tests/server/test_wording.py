from pathlib import Path

import pytest

from flyorch.journal.budget import Usage
from flyorch.journal.endings import Ending
from flyorch.journal.note import Note
from flyorch.privacy.masking import mask
from flyorch.server.moments import describe_usage
from flyorch.server.outcomes import CAUSE_CHARACTERS, for_viewers, message_of
from flyorch.server.views import StatusView


def test_a_long_error_loses_its_middle_and_keeps_its_cure():
    message = message_of(Ending("Login failed: " + "noise " * 5000 + "Log in again.", "flyorch run"))
    assert message.startswith("Login failed: noise") and len(message) < CAUSE_CHARACTERS + 30
    assert message.endswith("noise Log in again.\nNext: `flyorch run`")


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Paused as asked.\nNext: `flyorch run --run-dir clients/acme/runs/live`", "Paused as asked."),
        ("No luck. `flyorch apply --run-dir 'a. b' --partial` applies it. Sorry.", "No luck. Sorry."),
        ("No luck. `flyorch apply --run-dir 'a`. b' --partial` applies it. Sorry.", "No luck. Sorry."),
        ("The last call failed.\n- def secret_sauce():\nNext: `flyorch run`", "The last call failed."),
        ("clients/acme/runs/live/journal.jsonl is damaged.", "[path]/journal.jsonl is damaged."),
        ("The run in runs/live, or live, is in use.", "The run in [path], or [path], is in use."),
        ("acme/task.toml lacks `test`. See ./clients/zenith.", "[path]/task.toml lacks `test`. See [path]."),
        ("openai/gpt-5 passed 1/5.", "openai/gpt-5 passed 1/5."),
    ],
)
def test_viewers_get_the_cause_with_no_command_and_no_relative_path(said, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status = StatusView(status="paused", message=said)
    assert for_viewers(status, Path("clients/acme/runs/live"), mask).message == shown


@pytest.mark.parametrize(
    ("usage", "said"),
    [
        (Usage(complete=True), ""),
        (Usage(), "tokens unknown"),
        (
            Usage(input=1200, output=34, cost=0.5, complete=True, requests=2),
            "2 requests, 1,234 tokens, $0.50",
        ),
        (Usage(input=10, cost=0.25, requests=1), "1 request, at least 10 tokens, at least $0.25"),
    ],
)
def test_a_calls_usage_is_never_given_as_surer_than_it_is(usage, said):
    assert describe_usage(usage) == said


def test_a_note_holds_until_its_journal_grows_and_a_damaged_one_is_no_note(tmp_path):
    note = Note(tmp_path / "notes" / "one.json", tmp_path / "journal")
    note.leave("refused", "No brain.")
    assert (note.read("refused"), note.read("paused")) == ("No brain.", None)
    (tmp_path / "journal").write_text("a record")
    assert note.read("refused") is None
    (tmp_path / "notes" / "one.json").write_text("{")
    assert note.read("refused") is None
